//go:build !unix

package mapfile

import (
	"os"

	"github.com/mxnp/mxnp/core"
)

func mapAll(*os.File, int, Mode) ([]byte, error) {
	return nil, core.Errorf(core.ErrUnsupported, "files are mapped only on Unix; load it without a mode")
}
