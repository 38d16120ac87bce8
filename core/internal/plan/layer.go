package plan

import (
	"math"
	"slices"

	"github.com/mxnp/mxnp/core/driver"
	"github.com/mxnp/mxnp/core/internal/cpu"
	"github.com/mxnp/mxnp/kernels"
	"github.com/mxnp/mxnp/kernels/op"
	"github.com/mxnp/mxnp/kernels/strided"
)

// layer is a convolution, its transpose or a matrix product with a constant weight, and the elementwise steps that
// it has absorbed. Its operands are the data and, if there is one, the residual.
type layer struct {
	prepared driver.Layer
	windows  []op.Window
	weights  int // elements
}

func (layer) Name() string { return "layer" }

func (l layer) suitsWinograd() bool {
	isNarrow := func(w op.Window) bool { return w.Size < 3 || w.Stride > 1 }
	return len(l.windows) >= 2 && !slices.ContainsFunc(l.windows[len(l.windows)-2:], isNarrow)
}

// packedBytes bounds a program's second copy of its weights, so that a large model takes less memory than in MXNet.
// The first layers get it: they meet the most pixels, and would pack their weights many times in a run.
const packedBytes = 80 << 20

// formLayers replaces the last node of each such chain with a layer.
func (g *Graph) formLayers(device driver.LayerDevice) error {
	memory := kernels.NewAllowance(packedBytes)
	for _, n := range g.Nodes {
		weight, conv, ok := constantWeight(n)
		preparer := device
		if _, transposed := n.Primitive.(driver.ConvTranspose); transposed {
			_, isHost := device.(cpu.Device)
			preparer, ok = cpu.Transposing{}, ok && isHost && hasFewPhases(conv)
		}
		if !ok {
			continue
		}
		chain := epilogue{last: n, channels: n.Shape[1]}
		for chain.absorb() {
		}
		prepared, err := n.Operands[1].Constant.Layers().get(preparer, weight, conv.Groups, chain.Epilogue)
		if err != nil {
			return err
		}
		operands := []*Node{n.Operands[0]}
		if chain.residual != nil {
			operands = append(operands, chain.residual)
		}
		chain.last.Primitive, chain.last.Operands = layer{cpu.Within(memory, prepared), conv.Windows, weight.Len()}, operands
	}
	g.link()
	return nil
}

// constantWeight returns n's weight as a convolution takes it. A matrix product has no spatial axes.
func constantWeight(n *Node) (weight strided.Array, conv driver.Conv, ok bool) {
	conv, isConv := n.Primitive.(driver.Conv)
	if transposed, ok := n.Primitive.(driver.ConvTranspose); ok {
		conv, isConv = driver.Conv(transposed), true
	}
	_, isMatMul := n.Primitive.(driver.MatMul)
	if !isConv && (!isMatMul || len(n.Shape) != 2) {
		return weight, conv, false
	}
	data, constant := n.Operands[0], n.Operands[1].Constant
	if constant == nil || constant.Host == nil || constant.Layout.Len() == 0 ||
		n.Type != strided.Float32 || data.Type != n.Type || constant.Layout.Type != n.Type {
		return weight, conv, false
	}
	weight = constant.array()
	if isMatMul {
		conv.Groups = 1
		weight.Shape = []int{weight.Shape[1], weight.Shape[0]}
		weight.Strides = []int{weight.Strides[1], weight.Strides[0]}
	}
	return weight, conv, true
}

// hasFewPhases reports whether a transposed convolution is worth a plan for each position within its strides.
func hasFewPhases(conv driver.Conv) bool {
	phases := 1
	for _, w := range conv.Windows {
		if phases *= w.Stride; w.Stride > min(w.Size, 64) || w.Dilation > 1 && w.Stride > 1 {
			return false
		}
	}
	return phases <= 64
}

// The stages of a kernels.Epilogue, in its order. A chain only moves forward through them.
const (
	stageAffine = iota
	stageResidual
	stageSlope
	stageClamp
	stageDone
)

// epilogue gathers the steps that follow a layer.
type epilogue struct {
	kernels.Epilogue
	residual *Node
	last     *Node
	channels int
	stage    int
}

// absorb takes in the node that follows e.last, if it fits.
func (e *epilogue) absorb() bool {
	next := e.last.soleUser()
	if next == nil || next.gone || !slices.Equal(next.Shape, e.last.Shape) {
		return false
	}
	step, ok := next.step()
	if !ok || step.Compute != strided.Float32 || step.Code.Arity() != 2 {
		return false
	}
	other := next.Operands[1]
	if other == e.last {
		if other = next.Operands[0]; !commutes(step.Code) {
			return false
		}
	}
	if values := e.perChannel(other); values != nil {
		ok = e.absorbConstant(step.Code, values)
	} else {
		ok = step.Code == op.Add && e.absorbResidual(other)
	}
	if ok {
		e.last.gone, e.last = true, next
	}
	return ok
}

func commutes(code op.Code) bool {
	return code == op.Add || code == op.Multiply || code == op.Maximum || code == op.Minimum
}

func (e *epilogue) absorbResidual(n *Node) bool {
	if e.residual != nil || n.Type != strided.Float32 || !slices.Equal(n.Shape, e.last.Shape) {
		return false
	}
	e.residual, e.ResidualLast = n, e.stage > stageAffine
	if e.stage = stageResidual; e.ResidualLast {
		e.stage = stageDone
	}
	return true
}

func (e *epilogue) absorbConstant(code op.Code, values []float32) bool {
	switch {
	case e.stage == stageAffine && (code == op.Add || code == op.Subtract):
		e.Bias = combine(code, e.Bias, 0, values)
	case e.stage == stageAffine && (code == op.Multiply || code == op.Divide && !slices.Contains(values, 0)):
		e.Scale, e.Bias = combine(code, e.Scale, 1, values), combine(code, e.Bias, 0, values)
	case e.stage < stageSlope && code == op.PReLU:
		e.Slope, e.stage = values, stageSlope
	case e.stage <= stageClamp && (code == op.Maximum || code == op.Minimum) && slices.Min(values) == slices.Max(values):
		if !e.Clamp {
			e.Clamp, e.Low, e.High, e.stage = true, float32(math.Inf(-1)), float32(math.Inf(1)), stageClamp
		}
		if bound := values[0]; code == op.Maximum {
			e.Low, e.High = max(e.Low, bound), max(e.High, bound)
		} else {
			e.Low, e.High = min(e.Low, bound), min(e.High, bound)
		}
	default:
		return false
	}
	return true
}

// combine applies code to each channel's value so far, which is initial if there is none yet.
func combine(code op.Code, sofar []float32, initial float32, values []float32) []float32 {
	if sofar == nil {
		sofar = slices.Repeat([]float32{initial}, len(values))
	}
	kernels.Map(code, strided.Float32, vector(sofar), vector(sofar), vector(values))
	return sofar
}

func vector(values []float32) strided.Array {
	return strided.Array{Layout: strided.RowMajor(strided.Float32, []int{len(values)}), Data: strided.Bytes(values)}
}

// perChannel returns n's value for each channel, if n is a finite constant that varies along no
// other axis. Folding an infinity into the weights would turn its product with a sum into NaN.
func (e *epilogue) perChannel(n *Node) []float32 {
	if n.Constant == nil || n.Constant.Host == nil {
		return nil
	}
	source := n.Constant.array()
	along := strided.Layout{Type: source.Type, Shape: []int{e.channels}, Strides: []int{0}, Offset: source.Offset}
	for i, size := range source.Shape {
		switch axis := i + len(e.last.Shape) - len(source.Shape); {
		case size == 1 || source.Strides[i] == 0:
		case axis == 1:
			along.Strides[0] = source.Strides[i]
		default:
			return nil
		}
	}
	values := make([]float32, e.channels)
	kernels.Map(op.Copy, strided.Float32, vector(values), strided.Array{Layout: along, Data: source.Data})
	if slices.ContainsFunc(values, func(v float32) bool { return v-v != 0 }) {
		return nil
	}
	return values
}
