// Package symbolfile reads and writes the JSON in which MXNet saves a graph. It knows the layout of
// every generation and nothing of operators, so upgrades by version are the caller's.
package symbolfile

import (
	"errors"
	"fmt"
)

// The limits of one file, subgraphs included. The largest published graphs take a few megabytes
// and some ten thousand nodes.
const (
	maxBytes   = 64 << 20
	maxNodes   = 1 << 18
	maxItems   = 1 << 22 // inputs, heads and attributes
	maxNesting = 5       // each level multiplies the work of inference
)

const (
	unversioned    = 800 // what MXNet takes a file with no version for
	currentVersion = 10901
	variableOp     = "null"
)

// File is a graph. Every node comes after those that it refers to, so there are no cycles.
type File struct {
	Nodes   []Node
	Heads   []Entry
	Version int  // of the MXNet that saved it, such as 10901; a subgraph has its file's
	NPShape bool // whether it was saved with np_shape on; a subgraph has its file's
}

// Node is an operator or, if Op is "null", a variable.
type Node struct {
	Op, Name    string
	Attrs       map[string]string // nil if there are none
	Inputs      []Entry
	ControlDeps []int
	Subgraphs   []File
}

// Entry is one output of a node. Only the operator can say whether it has that output.
type Entry struct{ Node, Output int }

// validate checks the references of f and its subgraphs.
func (f *File) validate() error {
	for i, node := range f.Nodes {
		if err := f.validateNode(i); err != nil {
			return fmt.Errorf("node %d (%q): %w", i, node.Name, err)
		}
	}
	if len(f.Heads) == 0 {
		return errors.New(`the graph has no outputs ("heads")`)
	}
	for i, head := range f.Heads {
		if err := f.validateEntry(head, len(f.Nodes)); err != nil {
			return fmt.Errorf("head %d %w", i, err)
		}
	}
	return nil
}

func (f *File) validateNode(index int) error {
	node := &f.Nodes[index]
	if node.Op == "" {
		return errors.New(`it has no "op"`)
	}
	if node.Op == variableOp && len(node.Inputs) > 0 {
		return errors.New("a variable cannot have inputs")
	}
	for i, input := range node.Inputs {
		if err := f.validateEntry(input, index); err != nil {
			return fmt.Errorf("input %d %w", i, err)
		}
	}
	for i, dependency := range node.ControlDeps {
		if err := f.validateEntry(Entry{Node: dependency}, index); err != nil {
			return fmt.Errorf("control dependency %d %w", i, err)
		}
	}
	for i := range node.Subgraphs {
		if err := node.Subgraphs[i].validate(); err != nil {
			return fmt.Errorf("subgraph %d: %w", i, err)
		}
	}
	return nil
}

// validateEntry checks that e refers to one of the nodes before end.
func (f *File) validateEntry(e Entry, end int) error {
	switch {
	case e.Node < 0 || e.Node >= len(f.Nodes):
		return fmt.Errorf("refers to node %d, but there are %d nodes", e.Node, len(f.Nodes))
	case e.Node >= end:
		return fmt.Errorf("refers to node %d, which does not come earlier: the graph has a cycle or is out of order", e.Node)
	case e.Output < 0 || e.Output > 0 && f.Nodes[e.Node].Op == variableOp:
		return fmt.Errorf("refers to output %d of %q, which has no such output", e.Output, f.Nodes[e.Node].Name)
	}
	return nil
}
