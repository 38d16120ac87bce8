package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mxnp/mxnp/internal/file/atomicfile"
	"github.com/mxnp/mxnp/internal/file/npy"
)

func save(ctx context.Context, path string, results []result) error {
	alone := strings.EqualFold(filepath.Ext(path), ".npy")
	if alone && len(results) != 1 {
		return fmt.Errorf("%s: a .npy file holds one array, and there are %d outputs; save a .npz, or choose one with --output", path, len(results))
	}
	return atomicfile.Write(path, func(w io.Writer) (err error) {
		if alone {
			err = npy.Write(w, results[0].value)
		} else {
			err = npy.WriteZ(w, members(results), false)
		}
		if err != nil {
			return err
		}
		return ctx.Err()
	})
}

// members names results so that none hides another in NumPy, or unpacks outside its folder.
func members(results []result) []npy.Member {
	var members []npy.Member
	taken := map[string]bool{}
	for i, r := range results {
		name := r.name
		if !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) || name != plain(name) {
			name = "arr_" + strconv.Itoa(i)
		}
		for taken[name] {
			name += "_" + strconv.Itoa(i)
		}
		taken[name] = true
		members = append(members, npy.Member{Name: name, Value: r.value})
	}
	return members
}
