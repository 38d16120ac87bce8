package kernels

import (
	"math"

	"github.com/mxnp/mxnp/kernels/internal/conv"
	"github.com/mxnp/mxnp/kernels/internal/micro"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// Epilogue lists what a [Filter] does to each sum before storing it. The slices hold one value for each
// output channel, and a nil one is skipped. The steps are, in order: times Scale, plus Bias, plus the
// residual (unless ResidualLast), times Slope where not above zero, the clamp, plus the residual (if ResidualLast).
type Epilogue struct {
	_ struct{} // Name the fields in a literal, since more may come.

	Scale, Bias, Slope []float32

	// Clamp limits values to [Low, High]. Either may be infinite, and NaN passes through.
	Clamp     bool
	Low, High float32

	ResidualLast bool
}

// A Filter is a float32 weight prepared for many convolutions. It is packed on first use, once for
// each algorithm, and serves any input shape and any number of goroutines. Only [NewFilter]
// makes one.
type Filter struct{ filter *conv.Filter[float32] }

// NewFilter prepares weight, which is as for [Conv]. Neither it nor e's slices may change afterwards.
func NewFilter(weight strided.Array, groups int, e Epilogue) *Filter {
	steps := micro.Epilogue{
		Bias: e.Bias, Slope: e.Slope, Low: e.Low, High: e.High,
		ClampLow: e.Clamp && !math.IsInf(float64(e.Low), -1), ClampHigh: e.Clamp && !math.IsInf(float64(e.High), 1),
	}
	return &Filter{conv.NewFilter(weight, groups, e.Scale, steps, e.ResidualLast)}
}

// Plan returns a function that computes [Conv] and the epilogue on float32 arrays of the given layouts,
// whose Data it takes. The function is safe for concurrent use and does not allocate once warm.
// Residual has dst's shape; if its Type is [strided.Invalid] there is none, and its data is nil.
func (f *Filter) Plan(dst, src, residual strided.Layout, windows []op.Window) func(dst, src, residual []byte) {
	return f.PlanWithin(nil, dst, src, residual, windows)
}

// An Allowance bounds the memory of the packed weights that a set of plans, such as a model's layers, keep.
// It is for one goroutine at a time. The zero Allowance has no memory to give.
type Allowance struct{ allowance conv.Allowance }

// NewAllowance returns an Allowance of so many bytes.
func NewAllowance(bytes int) *Allowance { return &Allowance{conv.Allowance{Spare: bytes}} }

// PlanWithin is [Filter.Plan] that takes the memory of the packed weight from an allowance, unless that is nil.
// If too little is left, the plan packs the weight anew in each run, which is slower and may round differently.
// Small weights are free. A grouped or strided weight, or one that meets few pixels, may be kept all the same.
func (f *Filter) PlanWithin(memory *Allowance, dst, src, residual strided.Layout, windows []op.Window) func(dst, src, residual []byte) {
	var allowance *conv.Allowance
	if memory != nil {
		allowance = &memory.allowance
	}
	return conv.Plan(f.checked(), allowance, dst, src, residual, windows)
}

// PlanTranspose is [Filter.Plan] for [ConvTranspose]. The epilogue then has a value for each channel of its dst.
func (f *Filter) PlanTranspose(dst, src, residual strided.Layout, windows []op.Window) func(dst, src, residual []byte) {
	return f.checked().PlanTranspose(dst, src, residual, windows)
}

func (f *Filter) checked() *conv.Filter[float32] {
	if f == nil || f.filter == nil {
		panic("kernels: the filter is nil or zero; a Filter comes from NewFilter")
	}
	return f.filter
}
