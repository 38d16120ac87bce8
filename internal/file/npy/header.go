package npy

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/mxnp/mxnp/core"
)

// header is what the Python dictionary at the start of a file says.
type header struct {
	dtype   core.DType
	order   binary.ByteOrder
	fortran bool
	shape   core.Shape
}

var dtypes = map[string]core.DType{
	"b1": core.Bool,
	"i1": core.Int8, "i2": core.Int16, "i4": core.Int32, "i8": core.Int64,
	"u1": core.Uint8, "u2": core.Uint16, "u4": core.Uint32, "u8": core.Uint64,
	"f2": core.Float16, "f4": core.Float32, "f8": core.Float64,
	"c8": core.Complex64, "c16": core.Complex128,
}

// otherKinds names, by their letter, the NumPy dtypes that have no match here.
var otherKinds = map[string]string{
	"O": "pickled Python objects, which are never loaded",
	"U": "strings",
	"S": "byte strings",
	"V": "raw bytes, as NumPy saves bfloat16 and other dtypes that it lacks",
	"M": "dates (datetime64)",
	"m": "durations (timedelta64)",
	"f": "long doubles",
	"c": "complex long doubles",
}

func formatHeader(dtype core.DType, shape core.Shape) (string, error) {
	order := "<"
	if dtype.Size() == 1 {
		order = "|"
	}
	for code, known := range dtypes {
		if known == dtype {
			return fmt.Sprintf("{'descr': '%s%s', 'fortran_order': False, 'shape': %v, }", order, code, shape), nil
		}
	}
	return "", core.Errorf(core.ErrDType, "NumPy has no %v; cast the array to float32, which holds it exactly", dtype)
}

func parseHeader(text string) (h header, err error) {
	compact := strings.ReplaceAll(strings.Join(strings.Fields(text), ""), `"`, "'")
	damaged := func(key string) error {
		return core.Errorf(core.ErrFormat, "the header has no valid %s: %.120q", key, strings.TrimSpace(text))
	}
	if strings.Contains(compact, "'descr':[") {
		return h, core.Errorf(core.ErrUnsupported, "the array has a structured dtype; save each field as an array of its own")
	}
	descr, ok := between(compact, "'descr':'", "'")
	if !ok {
		return h, damaged("descr")
	}
	if h.dtype, h.order, err = parseDescr(descr); err != nil {
		return h, err
	}
	h.fortran = strings.Contains(compact, "'fortran_order':True")
	if !h.fortran && !strings.Contains(compact, "'fortran_order':False") {
		return h, damaged("fortran_order")
	}
	sizes, ok := between(compact, "'shape':(", ")")
	if !ok {
		return h, damaged("shape")
	}
	for word := range strings.FieldsFuncSeq(sizes, func(r rune) bool { return r == ',' }) {
		size, err := strconv.Atoi(strings.TrimSuffix(word, "L")) // Python 2's long
		if err != nil || size < 0 {
			return h, damaged("shape")
		}
		h.shape = append(h.shape, size)
	}
	return h, nil
}

func between(text, opening, closing string) (string, bool) {
	_, rest, _ := strings.Cut(text, opening)
	inside, _, found := strings.Cut(rest, closing)
	return inside, found
}

func parseDescr(descr string) (core.DType, binary.ByteOrder, error) {
	code := strings.TrimLeft(descr, "<>|=")
	dtype, known := dtypes[code]
	switch kind := otherKinds[code[:min(1, len(code))]]; {
	case !known && kind != "":
		return 0, nil, core.Errorf(core.ErrUnsupported, "the array holds %s (dtype %.20q); only numbers and booleans are read", kind, descr)
	case !known:
		return 0, nil, core.Errorf(core.ErrFormat, "%.20q is not a NumPy dtype", descr)
	case descr[0] == '<':
		return dtype, binary.LittleEndian, nil
	case descr[0] == '>':
		return dtype, binary.BigEndian, nil
	}
	return dtype, binary.NativeEndian, nil
}
