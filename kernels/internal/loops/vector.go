package loops

import (
	"math"
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/simd"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// vectorize replaces portable loops with those of a set, on every type whose bits they suit.
func (t *table) vectorize(set *simd.Set) {
	for _, m := range set.Maps {
		if m.Code == op.Tan {
			m.Loop = t.guardedTangent(m.Type, m.Loop)
		}
		t.addMap(m.Code, m.Type, m.Loop)
	}
	if len(set.Maps) > 0 {
		finishTrigonometry[float32](t, strided.Float32)
		finishTrigonometry[float64](t, strided.Float64)
	}
	for _, c := range set.Thresholds {
		t.thresholds[c.Type][c.Code] = &c.Loops
	}
	for _, c := range set.Casts {
		t.casts[c.From][c.To] = c.Loop
		if c.To.IsSigned() && (c.From.IsInteger() || c.To.Size() < 4) {
			t.casts[c.From][unsigned(c.To)] = c.Loop
		}
	}
	for _, f := range set.Folds {
		t.addFold(f)
	}
	for _, c := range set.Chains {
		t.chains[c.Type] = c.Run
	}
	for _, f := range set.Formulas {
		if t.formulas[f.Type] == nil {
			t.formulas[f.Type] = map[string]func(links, slots pointer, n int){}
		}
		t.formulas[f.Type][f.Text] = f.Run
	}
	for _, s := range set.Spreads {
		t.spreads[SizeClass(s.Type.Size())] = s.Run
	}
	for _, flip := range set.Transposes {
		list := &t.transposes[SizeClass(flip.Type.Size())]
		*list = append(*list, flip)
	}
}

func unsigned(signed strided.Type) strided.Type { return signed - strided.Int8 + strided.Uint8 }

func (t *table) addMap(code op.Code, typ strided.Type, loop Loop) {
	t.maps[typ][code] = loop
	switch code {
	case op.Where:
		for other := strided.Bool; other < numTypes; other++ {
			if other.Size() == typ.Size() && Working(other) == other {
				t.maps[other][code] = loop
			}
		}
	case op.And, op.Or, op.Xor, op.Not:
		for other := strided.Int8; other <= strided.Uint64 && typ == strided.Int8; other++ {
			t.maps[other][code] = repeated(loop, other.Size())
		}
	case op.Add, op.Subtract, op.Negative, op.Multiply, op.Equal, op.NotEqual:
		if typ.IsSigned() {
			t.maps[unsigned(typ)][code] = loop
		} else if code == op.Add || code == op.Subtract || code == op.Negative {
			t.maps[typ-strided.Float32+strided.Complex64][code] = repeated(loop, 2)
		}
	}
}

// repeated makes a loop serve elements that each consist of several of its own.
func repeated(loop Loop, times int) Loop {
	if times == 1 {
		return loop
	}
	return func(dst, a, b, c pointer, n int) { loop(dst, a, b, c, n*times) }
}

func (t *table) addFold(f simd.Fold) {
	fold := &t.folds[f.Type][f.Reduction]
	fold.Across, fold.Down = f.Across, f.Down
	if f.Find != nil {
		fold.Find, fold.Challenge = f.Find, f.Challenge
	}
	if f.Window != nil {
		fold.Window = f.Window
	}
	if f.Reduction == op.Sum && f.Type.IsSigned() {
		t.folds[unsigned(f.Type)][op.Sum] = *fold
	}
}

// areSmallAngles reports whether n numbers are all within [simd.TrigLimit], and none is NaN.
func areSmallAngles[T float](t *table, typ strided.Type, x pointer, n int) bool {
	extremes := chainBuffers.Get()
	defer chainBuffers.Put(extremes)
	bounds := view[T](pointer(extremes), 2)
	t.folds[typ][op.Min].Across(unsafe.Pointer(&bounds[0]), x, 1, n, 0)
	t.folds[typ][op.Max].Across(unsafe.Pointer(&bounds[1]), x, 1, n, 0)
	return -simd.TrigLimit <= bounds[0] && bounds[1] <= simd.TrigLimit
}

// guardedTangent keeps huge operands from a vector loop. A tangent may be huge itself, so afterwards is too late.
func (t *table) guardedTangent(typ strided.Type, loop Loop) Loop {
	if typ == strided.Float32 {
		return guardTangent[float32](t, typ, loop)
	}
	return guardTangent[float64](t, typ, loop)
}

func guardTangent[T float](t *table, typ strided.Type, loop Loop) Loop {
	return func(dst, a, _, _ pointer, n int) {
		z, x, start := view[T](dst, n), view[T](a, n), 0
		if !areSmallAngles[T](t, typ, a, n) {
			for i, v := range x {
				if math.Abs(float64(v)) > simd.TrigLimit {
					if start < i {
						loop(pointer(&z[start]), pointer(&x[start]), nil, nil, i-start)
					}
					z[i], start = T(functions[op.Tan].real(float64(v))), i+1
				}
			}
		}
		if start < n {
			loop(pointer(&z[start]), pointer(&x[start]), nil, nil, n-start)
		}
	}
}

// finishTrigonometry adds the portable function for the huge operands that the vector loops pass on.
func finishTrigonometry[T float](t *table, typ strided.Type) {
	for _, code := range []op.Code{op.Sin, op.Cos} {
		loop := t.maps[typ][code]
		t.maps[typ][code] = func(dst, a, _, _ pointer, n int) {
			loop(dst, a, nil, nil, n)
			if areSmallAngles[T](t, typ, dst, n) {
				return
			}
			z := view[T](dst, n)
			for i, v := range z {
				if math.Abs(float64(v)) > simd.TrigLimit {
					z[i] = T(functions[code].real(float64(v)))
				}
			}
		}
	}
}
