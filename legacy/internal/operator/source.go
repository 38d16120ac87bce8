package operator

// Source is embedded by the attributes of an operator that needs its node as it was written.
type Source struct {
	Attrs  map[string]string
	Graphs []Subgraph
}

func (s *Source) keep(given Source) { *s = given }

// Subgraph is a graph that a control-flow operator calls, with inputs by position.
type Subgraph interface {
	Inputs() []Input
	Outputs() int
	IsDynamic() bool
	// Infer refines in, and returns what is known of the outputs, and how many operators one call lowers.
	Infer(in []Port) (out []Port, operators int64, err error)
	// Call lowers the graph as part of c. It replaces each state in in that the graph changes.
	Call(c *Call, in []Value) ([]Value, error)
}
