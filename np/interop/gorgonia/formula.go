package gorgonia

import (
	"gorgonia.org/tensor"

	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// A formula is an elementwise operation. Its steps are those of [kernels.Fuse], without their type.
type formula struct {
	within domain
	steps  []op.Step
}

// of is the formula that applies code to its operands.
func of(code op.Code, within domain) formula { return formula{within, []op.Step{step(code, 0, 1)}} }

// swapped is the formula that applies code to its two operands, the second first.
func swapped(code op.Code, within domain) formula {
	return formula{within, []op.Step{step(code, 1, 0)}}
}

func step(code op.Code, args ...int) op.Step {
	s := op.Step{Code: code}
	copy(s.Args[:], args)
	return s
}

type (
	unaryMethod  func(tensor.Tensor, ...tensor.FuncOpt) (tensor.Tensor, error)
	binaryMethod func(tensor.Tensor, tensor.Tensor, ...tensor.FuncOpt) (tensor.Tensor, error)
	scalarMethod func(tensor.Tensor, any, bool, ...tensor.FuncOpt) (tensor.Tensor, error)
)

func (e Engine) unary(f formula, standard unaryMethod, a tensor.Tensor, options []tensor.FuncOpt) (tensor.Tensor, error) {
	if m, ok := operands(f.within, a); ok && plainOptions(options) {
		return e.evaluate(f, a, m, options)
	}
	return standard(a, options...)
}

func (e Engine) binary(f formula, standard binaryMethod, a, b tensor.Tensor, options []tensor.FuncOpt) (tensor.Tensor, error) {
	if m, ok := operands(f.within, a, b); ok && a.Shape().Eq(b.Shape()) && plainOptions(options) {
		m[1] = vectorAs(m[1], m[0].Shape)
		return e.evaluate(f, a, m, options)
	}
	return standard(a, b, options...)
}

func (e Engine) withScalar(f formula, standard scalarMethod, a tensor.Tensor, s any, tensorFirst bool, options []tensor.FuncOpt) (tensor.Tensor, error) {
	if m, ok := withScalars(f.within, a, s); ok && plainOptions(options) {
		if !tensorFirst {
			m[0], m[1] = m[1], m[0]
		}
		return e.evaluate(f, a, m, options)
	}
	return standard(a, s, tensorFirst, options...)
}

// withScalars is [operands] for a tensor followed by scalars.
func withScalars(within domain, a tensor.Tensor, values ...any) ([]strided.Array, bool) {
	m, ok := operands(within, a)
	for i := 0; ok && i < len(values); i++ {
		var s strided.Array
		s, ok = scalar(values[i], a, m[0].Type)
		m = append(m, s)
	}
	return m, ok
}

// evaluate returns f of the sources, in a's shape and where the options say.
func (e Engine) evaluate(f formula, a tensor.Tensor, sources []strided.Array, options []tensor.FuncOpt) (tensor.Tensor, error) {
	compute := sources[0].Type
	compares := f.steps[len(f.steps)-1].Code.Result(compute) != compute
	to, err := e.destination(a, compares, options)
	if err != nil {
		return nil, err
	}
	for i, src := range sources {
		if !sameElements(src, to.Array) {
			sources[i] = apart(src, to.Array)
		}
	}
	if only := f.steps[0]; len(f.steps) == 1 && !to.adds { // Map has nothing to plan.
		pair := [2]strided.Array{sources[only.Args[0]], sources[min(only.Args[1], len(sources)-1)]}
		kernels.Map(only.Code, compute, to.Array, pair[:len(sources)]...)
		return to.tensor, nil
	}
	steps := append(make([]op.Step, 0, len(f.steps)+1), f.steps...)
	if to.adds {
		steps, sources = thenAddNext(steps, len(sources)), append(sources, to.Array)
	}
	for i := range steps {
		steps[i].Compute = compute
	}
	layouts, data := make([]strided.Layout, len(sources)), make([][]byte, len(sources))
	for i, src := range sources {
		layouts[i], data[i] = src.Layout, src.Data
	}
	kernels.Fuse(steps, to.Layout, layouts)(to.Data, data)
	return to.tensor, nil
}

// thenAddNext rewrites steps over count operands to take one more, and to add their result to it.
func thenAddNext(steps []op.Step, count int) []op.Step {
	for i, s := range steps {
		for j, arg := range s.Args[:s.Code.Arity()] {
			if arg >= count {
				steps[i].Args[j]++
			}
		}
	}
	return append(steps, step(op.Add, count, count+len(steps)))
}
