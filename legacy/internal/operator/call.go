package operator

import (
	"cmp"
	"context"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/internal/mx"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/shapeflags"
)

// Call is one use of an operator, eager or in a trace: the lowering cannot tell which.
type Call struct {
	*fn.Builder
	// Context is for lowerings that can run for long. It may be nil before [Op.Run].
	Context  context.Context
	In       []Value
	Training bool
	// Key returns a fresh key for random numbers.
	Key func() Value
	// Expected is what inference knows of the first output. Only an operator without inputs needs it.
	Expected Port

	Mode    shapeflags.Mode // in which the attributes were written
	Out     []Value
	Updates []Update
}

// Update is the new value of a [State] input.
type Update struct {
	Input int
	Value Value
	// WithBackward holds it back, in a graph, until the backward pass, as for BatchNorm's statistics.
	WithBackward bool
}

// Run checks c's inputs, and fills in its outputs and updates.
func (o *Op) Run(c *Call) error {
	if err := o.CheckArity(len(c.In)); err != nil {
		return err
	}
	if c.Context == nil {
		c.Context = context.Background()
	}
	ports := make([]*Port, len(c.In)+len(o.Outputs))
	for i, all := 0, make([]Port, len(ports)); i < len(ports); i++ {
		ports[i] = &all[i]
	}
	for i, x := range c.In {
		if err := x.Err(); err != nil && (!x.IsAbsent() || o.Inputs[i].Role != Label) {
			return err
		}
		*ports[i] = PortOf(x)
	}
	s := Inference{Op: o, In: ports[:len(c.In)], Out: ports[len(c.In):]}
	if len(o.Outputs) == 0 { // It only changes its inputs.
		s.Out = []*Port{new(Port)}
	}
	*s.Out[0] = c.Expected
	if err := s.Infer(); err != nil {
		return err
	}
	c.Expected, c.Mode, c.Out = *s.Out[0], o.Mode, make([]Value, len(s.Out))
	c.Out[0] = o.lower(c)
	c.Out = c.Out[:len(o.Outputs)]
	err := core.FirstError(c.Out...)
	for _, u := range c.Updates {
		err = cmp.Or(err, u.Value.Err())
	}
	return err
}

// Set gives a [State] input a new value, once the operator has run.
func (c *Call) Set(input int, v Value) { c.Updates = append(c.Updates, Update{Input: input, Value: v}) }

// Optional returns input i, or an absent value if there are not so many.
func (c *Call) Optional(i int) Value {
	if i < len(c.In) {
		return c.In[i]
	}
	return Value{}
}

// Calc returns a formula writer in the first input's dtype.
func (c *Call) Calc() fn.Calc { return c.Builder.In(c.In[0].DType()) }

// Fail returns a failed output.
func Fail(kind error, format string, args ...any) Value {
	return core.Fail(core.Errorf(kind, format, args...))
}

// NoGradient returns y, through which no gradient flows.
func (c *Call) NoGradient(y Value) Value { return c.WithGradient(y, nil) }

// FloatFunction returns code of the first input. For integers it is truncated to their dtype, as in MXNet.
func (c *Call) FloatFunction(code op.Code) Value { return mx.Float(code)(c.Calc(), c.In[0]) }
