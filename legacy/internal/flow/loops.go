package flow

import (
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/shapeflags"
)

// maxSteps bounds a foreach, which is unrolled.
const maxSteps = 1 << 16

// A loop's body gives NumOutData outputs, which are stacked, and then its new states.
type loop struct {
	caller
	NumOutData int `mx:"num_out_data,required" min:"0"`

	states []int // the node's inputs that are the first states
}

// The inputs of a foreach are its data, its states, and the rest. The locations are among the body's inputs.
type foreach struct {
	loop
	InDataLocs  []int `mx:"in_data_locs,required"`
	InStateLocs []int `mx:"in_state_locs,required"`
	RemainLocs  []int `mx:"remain_locs,required"`
}

type whileLoop struct {
	loop
	MaxIterations int   `mx:"max_iterations,required" min:"1"`
	CondInputLocs []int `mx:"cond_input_locs,required"`
	FuncInputLocs []int `mx:"func_input_locs,required"`
	FuncVarLocs   []int `mx:"func_var_locs,required" min:"0"` // among the body's inputs
}

func init() {
	operator.Register(operator.Def[foreach]{
		Name: "_foreach", MixedDTypes: true, InputsOf: (*foreach).inputs, Outputs: (*foreach).outputs,
		DynamicIf: func(a *foreach) bool { return a.Graphs[0].IsDynamic() },
		Check:     checkForeach, Infer: inferForeach, Lower: lowerForeach,
	})
	operator.Register(operator.Def[whileLoop]{
		Name: "_while_loop", MixedDTypes: true, Dynamic: true, InputsOf: (*whileLoop).inputs, Outputs: (*whileLoop).outputs,
		Check: checkWhileLoop, Lower: lowerWhileLoop,
		Infer: func(s *inference, a *whileLoop) {
			a.infer(s, 0, s.In)
			a.inferOutputs(s, a.infer(s, 1, s.In), a.MaxIterations)
		},
	})
}

func (a *loop) checkStates() error {
	if a.NumOutData+len(a.states) != a.NumOutputs {
		return core.Errorf(core.ErrArgument, "%d outputs and %d states do not make num_outputs %d", a.NumOutData, len(a.states), a.NumOutputs)
	}
	return nil
}

func (a *loop) inferOutputs(s *inference, step []operator.Port, steps int) {
	for i, p := range step[:a.NumOutData] {
		if s.ExpectDType(s.Out[i], p.DType); p.Sizes() != nil {
			s.Expect(s.Out[i], append([]int{steps}, p.Sizes()...)...)
		}
	}
	for i, input := range a.states {
		expect(s, s.In[input], step[a.NumOutData+i])
		expect(s, s.Out[a.NumOutData+i], *s.In[input])
	}
}

// step runs the body, which is the last subgraph, and appends each of its outputs to a stack.
func (a *loop) step(c *call, values []value, stacks [][]value) error {
	out, err := a.call(c, len(a.Graphs)-1, values)
	if err != nil {
		return err
	}
	for i, y := range out[:a.NumOutData] {
		stacks[i] = append(stacks[i], c.Reshape(y, append(fn.Literals(1), c.Shape(y)...)...))
	}
	for i, input := range a.states {
		values[input] = out[a.NumOutData+i]
	}
	return nil
}

func (a *loop) results(c *call, values []value, stacks [][]value) value {
	outputs := make([]value, 0, a.NumOutputs)
	for _, stack := range stacks {
		outputs = append(outputs, c.Apply(fn.Concat{}, stack...))
	}
	for _, input := range a.states {
		outputs = append(outputs, values[input])
	}
	return a.finish(c, outputs, values)
}

func checkForeach(a *foreach) error {
	locations := slices.Concat(a.InDataLocs, a.InStateLocs, a.RemainLocs)
	if len(a.InDataLocs) == 0 {
		return core.Errorf(core.ErrArgument, "it has no data to loop over")
	}
	sources := slices.Repeat([]int{-1}, len(locations))
	for input, location := range locations {
		if location >= 0 && location < len(sources) {
			sources[location] = input
		}
	}
	a.states = fn.Span(len(a.InDataLocs), len(a.InDataLocs)+len(a.InStateLocs))
	if err := a.wire([]int{a.NumOutputs}, sources); err != nil {
		return err
	}
	return a.checkStates()
}

func inferForeach(s *inference, a *foreach) {
	ports, steps := slices.Clone(s.In), operator.Unknown
	for i, data := range s.In[:len(a.InDataLocs)] {
		ports[i], steps = &operator.Port{DType: data.DType}, max(steps, data.Size(0))
		if sizes := data.Sizes(); len(sizes) > 0 {
			ports[i].Shape = core.Partial(a.item(s.Op, sizes)...)
		}
	}
	step := a.infer(s, 0, ports)
	s.Repeat(steps)
	for i, data := range s.In[:len(a.InDataLocs)] {
		s.ExpectDType(data, ports[i].DType)
		s.ExpectSize(data, 0, steps)
	}
	a.inferOutputs(s, step, steps)
}

func lowerForeach(c *call, a *foreach) value {
	steps := c.In[0].Size(0)
	if steps < 1 || steps > maxSteps {
		return operator.Fail(core.ErrShape, "data %v must have a first axis of 1 to %d steps", c.In[0], maxSteps)
	}
	values, stacks := slices.Clone(c.In), make([][]value, a.NumOutData)
	for t := range steps {
		for i, data := range c.In[:len(a.InDataLocs)] {
			item := c.Apply(fn.Slice{Start: fn.Literal(t), Stop: fn.Literal(t + 1), Step: 1}, data)
			if values[i] = item; data.Rank() > 1 || c.Mode == shapeflags.NumPy && data.Rank() == 1 {
				values[i] = c.Reshape(item, c.Shape(data)[1:]...)
			}
		}
		if err := a.step(c, values, stacks); err != nil {
			return core.Fail(err)
		}
	}
	return a.results(c, values, stacks)
}

// item returns the shape of one step of data. With np_shape off, a vector's is (1,).
func (*foreach) item(op *operator.Op, data []int) []int {
	if len(data) == 1 && op.Mode != shapeflags.NumPy {
		return []int{1}
	}
	return data[1:]
}

func checkWhileLoop(a *whileLoop) error {
	for _, location := range a.FuncVarLocs {
		if location < len(a.FuncInputLocs) {
			a.states = append(a.states, a.FuncInputLocs[location])
		}
	}
	if err := a.wire([]int{1, a.NumOutputs}, a.CondInputLocs, a.FuncInputLocs); err != nil {
		return err
	}
	return a.checkStates()
}

func lowerWhileLoop(c *call, a *whileLoop) value {
	values, stacks, steps := slices.Clone(c.In), make([][]value, a.NumOutData), 0
	for ; steps < a.MaxIterations; steps++ {
		goesOn, err := a.test(c, values)
		if err == nil && !goesOn {
			break
		}
		if err == nil {
			err = a.step(c, values, stacks)
		}
		if err != nil {
			return core.Fail(err)
		}
	}
	models := stacks
	if steps == 0 && a.NumOutData > 0 { // Only the body knows its outputs' shapes.
		models = make([][]value, a.NumOutData)
		if err := a.step(c, slices.Clone(values), models); err != nil {
			return core.Fail(err)
		}
	}
	for i, model := range models {
		rest := append(fn.Literals(a.MaxIterations-steps), c.Shape(model[0])[1:]...)
		stacks[i] = append(stacks[i], c.Full(rest, 0, model[0].DType()))
	}
	return a.results(c, values, stacks)
}
