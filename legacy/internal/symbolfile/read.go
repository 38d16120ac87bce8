package symbolfile

import (
	"io"
	"maps"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/sniff"
	"github.com/mxnp/mxnp/internal/file/unicodetext"
)

// Read reads a graph saved by any version of MXNet.
func Read(file *io.SectionReader) (*File, error) {
	if format := sniff.File(file); format != sniff.Symbol && format != sniff.JSON {
		return nil, format.Mismatch(sniff.Symbol)
	}
	text, err := unicodetext.Read(file, maxBytes)
	if err != nil {
		return nil, err
	}
	// A first pass that keeps nothing refuses a graph over the limits before it has cost any memory.
	var f File
	for _, keeps := range []bool{false, true} {
		p := parser{scanner: scanner{text: text}, keeps: keeps}
		if f = p.graph(0); !p.atEnd() {
			p.failExpecting("the end of the file")
		}
		if p.err != nil {
			return nil, p.err
		}
	}
	if err := f.validate(); err != nil {
		return nil, core.Errorf(core.ErrFormat, "%w", err)
	}
	f.handDownSettings()
	return &f, nil
}

func (f *File) handDownSettings() {
	for _, node := range f.Nodes {
		for i := range node.Subgraphs {
			subgraph := &node.Subgraphs[i]
			subgraph.Version, subgraph.NPShape = f.Version, f.NPShape
			subgraph.handDownSettings()
		}
	}
}

type parser struct {
	scanner
	nodes, items int // so far, in the whole file
	keeps        bool
}

func keep[T any](p *parser, list *[]T, item T) {
	if !p.keeps {
		return
	}
	if len(*list) == cap(*list) {
		*list = slices.Grow(*list, len(*list)) // Alone, append grows a long list by a quarter.
	}
	*list = append(*list, item)
}

func (p *parser) countNode() {
	if p.nodes++; p.nodes > maxNodes {
		p.failf(core.ErrLimit, "the graph is over the limit of %d nodes", maxNodes)
	}
}

func (p *parser) countItem() {
	if p.items++; p.items > maxItems {
		p.failf(core.ErrLimit, "the graph is over the limit of %d inputs, outputs and attributes", maxItems)
	}
}

func (p *parser) graph(depth int) File {
	f := File{Version: unversioned}
	if depth > maxNesting {
		p.failf(core.ErrLimit, "subgraphs nest deeper than the limit of %d", maxNesting)
	}
	if depth == 0 && p.accept('[') {
		p.failf(core.ErrFormat, "this JSON is not an MXNet symbol: it is a list")
	}
	p.object(func(key string) {
		switch key {
		case "nodes":
			f.Nodes = nil
			p.array(func() { keep(p, &f.Nodes, p.node(depth)) })
		case "heads":
			f.Heads = p.entries()
		case "arg_nodes", "node_row_ptr": // both follow from the nodes
			p.array(func() { p.integer() })
		case "attrs":
			p.object(func(key string) { p.setting(&f, key) })
		default:
			p.failf(core.ErrFormat, "this JSON is not an MXNet symbol: a graph has no field %q", key)
		}
	})
	return f
}

// setting reads one attribute of a graph, which is a pair of a type and a value.
func (p *parser) setting(f *File, key string) {
	p.countItem()
	p.expect('[')
	p.string()
	p.expect(',')
	switch key {
	case "mxnet_version":
		f.Version = p.integer()
	case "is_np_shape":
		f.NPShape = p.integer() != 0
	default:
		p.skip()
	}
	p.expect(']')
}

func (p *parser) node(depth int) Node {
	p.countNode()
	var node Node
	var oldAttrs map[string]string
	p.object(func(key string) {
		switch key {
		case "op":
			node.Op = p.string()
		case "name":
			node.Name = p.string()
		case "inputs":
			node.Inputs = p.entries()
		case "attrs", "attr":
			node.Attrs = p.attrs()
		case "param":
			oldAttrs = p.attrs()
		case "control_deps":
			p.array(func() {
				p.countItem()
				keep(p, &node.ControlDeps, p.integer())
			})
		case "subgraphs":
			p.array(func() {
				p.countNode()
				keep(p, &node.Subgraphs, p.graph(depth+1))
			})
		case "backward_source_id":
			p.integer()
		default:
			p.failf(core.ErrFormat, "a node has no field %q", key)
		}
	})
	if oldAttrs != nil {
		maps.Copy(oldAttrs, node.Attrs)
		node.Attrs = oldAttrs
	}
	return node
}

func (p *parser) attrs() (attrs map[string]string) {
	p.object(func(key string) {
		p.countItem()
		switch value := p.string(); {
		case attrs != nil:
			attrs[key] = value
		case p.keeps:
			attrs = map[string]string{key: value}
		}
	})
	return attrs
}

func (p *parser) entries() (entries []Entry) {
	p.array(func() {
		p.countItem()
		p.expect('[')
		e := Entry{Node: p.integer()}
		p.expect(',')
		e.Output = p.integer()
		if p.accept(',') {
			p.integer() // how often the variable had been written to, which follows from the graph
		}
		p.expect(']')
		keep(p, &entries, e)
	})
	return entries
}
