package graph

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy/internal/operator"
)

// Problems returns every reason why nodes cannot run, those of subgraphs too: first the operators
// that are missing, all in one error, and then each node with wrong attributes or inputs.
func (g *Graph) Problems() []error {
	p := problems{users: map[string][]string{}}
	p.add(g)
	if p.missing == nil {
		return p.others
	}
	var advice []string
	refusals := operator.Refusals()
	for i, name := range p.missing {
		p.missing[i] = fmt.Sprintf("%q (node %q)", name, p.users[name][0])
		if others := len(p.users[name]) - 1; others > 0 {
			p.missing[i] = fmt.Sprintf("%q (node %q and %d more)", name, p.users[name][0], others)
		}
		if text, ok := refusals[name]; ok && !slices.Contains(advice, text) {
			advice = append(advice, text)
		}
	}
	text := strings.Join(append([]string{strings.Join(p.missing, ", ")}, advice...), "; ")
	return append([]error{core.Errorf(core.ErrUnsupported, "the graph needs operators that mxnp lacks: %s", text)}, p.others...)
}

type problems struct {
	missing []string
	users   map[string][]string
	others  []error
}

func (p *problems) add(g *Graph) {
	for _, n := range g.Nodes {
		switch {
		case n.Err == nil:
		case operator.Exists(n.Operator):
			p.others = append(p.others, g.blame(n, n.Err))
		case p.users[n.Operator] == nil:
			p.missing = append(p.missing, n.Operator)
			fallthrough
		default:
			p.users[n.Operator] = append(p.users[n.Operator], g.Name(n))
		}
		for _, inner := range n.Subgraphs {
			p.add(inner)
		}
	}
}

// Join returns one error that lists all of problems, a line each, and has the kinds of them all.
func Join(problems []error) error {
	switch len(problems) {
	case 0:
		return nil
	case 1:
		return problems[0]
	}
	args := make([]any, len(problems))
	for i, p := range problems {
		args[i] = p
	}
	return core.Errorf(nil, fmt.Sprint(len(problems), " problems:", strings.Repeat("\n  %w", len(problems))), args...)
}

// Explain returns a problem's message without the name of the function that came upon it.
func Explain(problem error) string {
	var e *core.Error
	if errors.As(problem, &e) && e.Node == "" {
		return e.Err.Error()
	}
	return problem.Error()
}
