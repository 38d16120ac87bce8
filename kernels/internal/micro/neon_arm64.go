package micro

import (
	"unsafe"

	"github.com/mxnp/mxnp/kernels/internal/isa"
)

// Each function here reports whether it did the work, which it does if the level is NEON.
// The kernels are called by name, because arguments to a function value would move to the heap.

// neonPanel is one panel of a Product.
type neonPanel struct {
	a, b, c, residual unsafe.Pointer
	bias              *float32 // what the sums start from, or nil
	slope             *float32 // or nil
	rows              *Row
	count             int
	steps             *int
	depth             int
	bStride, width    int // in bytes
	epilogue          *Epilogue
	accumulate        bool
}

func (s Set[T]) multiplyNEON(p *Product[T]) bool {
	if s.level != isa.NEON {
		return false
	}
	size := sizeOf[T]()
	args := neonPanel{
		rows: &p.Rows[0], count: len(p.Rows), steps: &p.Steps[0], depth: len(p.Steps),
		epilogue: p.Epilogue, accumulate: p.Accumulate,
	}
	for i := range p.Panels {
		panel := &p.Panels[i]
		offset, stride := p.locate(panel, s.Padded(panel.Width))
		args.a, args.b, args.c = p.A.pointer(panel.A), p.B.pointer(offset), p.C.pointer(panel.Column)
		args.bStride, args.width = stride*size, panel.Width*size
		if e := p.Epilogue; e != nil {
			args.bias, args.slope = from(e.Bias, panel.Column), from(e.Slope, panel.Column)
		}
		if p.Residual.Data != nil {
			args.residual = p.Residual.pointer(panel.Column)
		}
		switch {
		case p.Lanewise && size == 4:
			lanewise32NEON(&args)
		case p.Lanewise:
			lanewise64NEON(&args)
		case size == 4:
			product32NEON(&args)
		default:
			product64NEON(&args)
		}
	}
	return true
}

func from(values []float32, column int) *float32 {
	if values == nil {
		return nil
	}
	return &values[column]
}

func (s Set[T]) dotsNEON(y []T, a Matrix[T], x []T) bool {
	switch first, x, y := a.pointer(0), unsafe.Pointer(&x[0]), unsafe.Pointer(&y[0]); {
	case s.level != isa.NEON:
		return false
	case sizeOf[T]() == 4:
		dots32NEON(first, x, y, a.Rows, a.Columns, a.Stride)
	default:
		dots64NEON(first, x, y, a.Rows, a.Columns, a.Stride)
	}
	return true
}

func (s Set[T]) axpysNEON(y []T, a Matrix[T], x []T) bool {
	switch first, x, y := a.pointer(0), unsafe.Pointer(&x[0]), unsafe.Pointer(&y[0]); {
	case s.level != isa.NEON:
		return false
	case sizeOf[T]() == 4:
		axpys32NEON(first, x, y, a.Rows, a.Columns, a.Stride)
	default:
		axpys64NEON(first, x, y, a.Rows, a.Columns, a.Stride)
	}
	return true
}

func (a Block) neon(kernel rowKernel, x, y *float64) bool {
	if isa.Current() != isa.NEON {
		return false
	}
	switch first, x, y := unsafe.Pointer(a.First), unsafe.Pointer(x), unsafe.Pointer(y); kernel {
	case dotsKernel:
		dots64NEON(first, x, y, a.Rows, a.Columns, a.Stride)
	case combineKernel:
		axpys64NEON(first, x, y, a.Rows, a.Columns, a.Stride)
	case outerKernel:
		outer64NEON(first, x, y, a.Rows, a.Columns, a.Stride)
	default:
		return false
	}
	return true
}

func depthwiseNEON(s Set[float32], dst *Canvas, src *Strip, taps *float32, stride int) bool {
	switch {
	case s.level != isa.NEON:
		return false
	case stride == 1:
		depthwise1NEON(dst, src, taps)
	default:
		depthwise2NEON(dst, src, taps)
	}
	return true
}

func (w Winograd) inputNEON(s Set[float32], dst *Spectra, src *Strip) bool {
	switch {
	case s.level == isa.NEON && w == Winograd2:
		winograd2InputNEON(dst, src)
	case s.level == isa.NEON && w == Winograd4:
		winograd4InputNEON(dst, src)
	default:
		return false
	}
	return true
}

func (w Winograd) adjointNEON(s Set[float32], dst *Spectra, src *Strip) bool {
	switch {
	case s.level == isa.NEON && w == Winograd2:
		winograd2AdjointNEON(dst, src)
	case s.level == isa.NEON && w == Winograd4:
		winograd4AdjointNEON(dst, src)
	default:
		return false
	}
	return true
}

func (w Winograd) outputNEON(s Set[float32], dst *Canvas, src *Spectra) bool {
	switch {
	case s.level == isa.NEON && w == Winograd2:
		winograd2OutputNEON(dst, src)
	case s.level == isa.NEON && w == Winograd4:
		winograd4OutputNEON(dst, src)
	default:
		return false
	}
	return true
}

func (w Winograd) weightsNEON(s Set[float32], dst *Spectra, src *Taps, down *[3]float32, across *weightMatrix) bool {
	switch {
	case s.level == isa.NEON && w == Winograd2:
		winograd2WeightsNEON(dst, src, down, across)
	case s.level == isa.NEON && w == Winograd4:
		winograd4WeightsNEON(dst, src, down, across)
	default:
		return false
	}
	return true
}
