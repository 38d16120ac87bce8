package main

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/shapeflags"
)

// A wire carries an array from a layer, or from a variable if from is negative.
type wire struct {
	from int
	legacy.Port
}

// wiring returns what feeds each layer, weights and labels apart, and what feeds each output.
func wiring(ctx context.Context, model *legacy.Model, d *legacy.Description) (feeds [][]wire, heads []wire, err error) {
	producers := map[string]int{}
	for _, input := range d.Inputs {
		producers[input.Name] = -1
	}
	wires := func(ports []legacy.Port) (found []wire) {
		for _, port := range ports {
			from, ok := producers[port.Name]
			if !ok {
				from = -1
			}
			found = append(found, wire{from, port})
		}
		return found
	}
	for i, layer := range d.Layers {
		feeds = append(feeds, wires(layer.Inputs))
		for _, output := range layer.Outputs {
			if _, taken := producers[output.Name]; taken {
				return wiringByNumber(ctx, model, d)
			}
			producers[output.Name] = i
		}
	}
	return feeds, wires(d.Outputs), nil
}

// wiringByNumber is for names that repeat, as those of a block that Gluon called twice do. The
// symbol's JSON numbers its nodes, and has those of one name in the order that the description does.
func wiringByNumber(ctx context.Context, model *legacy.Model, d *legacy.Description) (feeds [][]wire, heads []wire, err error) {
	text, err := model.Graph().JSON(shapeflags.With(ctx, d.Mode))
	if err != nil {
		return nil, nil, err
	}
	var symbol struct {
		Nodes []struct {
			Op, Name string
			Inputs   [][2]int // a node, and one of its outputs
		}
		Heads [][2]int
	}
	if err := json.Unmarshal(text, &symbol); err != nil {
		return nil, nil, err
	}
	unmatched := map[string][]int{}
	for i, layer := range d.Layers {
		unmatched[layer.Name] = append(unmatched[layer.Name], i)
	}
	feeds = make([][]wire, len(d.Layers))
	layerOf := slices.Repeat([]int{-1}, len(symbol.Nodes))
	for id, node := range symbol.Nodes {
		if node.Op == "null" || len(unmatched[node.Name]) == 0 {
			continue
		}
		i := unmatched[node.Name][0]
		layerOf[id], unmatched[node.Name] = i, unmatched[node.Name][1:]
		ports := d.Layers[i].Inputs // some of node.Inputs, in their order
		for _, in := range node.Inputs {
			name := symbol.Nodes[in[0]].Name
			if from := layerOf[in[0]]; len(ports) > 0 && (ports[0].Name == name || from >= 0 && strings.HasPrefix(ports[0].Name, name+"_")) {
				feeds[i], ports = append(feeds[i], wire{from, ports[0]}), ports[1:]
			}
		}
	}
	for i, head := range symbol.Heads {
		heads = append(heads, wire{layerOf[head[0]], d.Outputs[i]})
	}
	return feeds, heads, nil
}
