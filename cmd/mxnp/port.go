package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/legacy"
)

// portReport is an array, or what is known of one.
type portReport struct {
	Name  string      `json:"name"`
	DType string      `json:"dtype,omitzero"`
	Shape shapeReport `json:"shape"`
}

func reportPort(p legacy.Port) portReport {
	r := portReport{Name: p.Name, Shape: shapeReport{p.Shape}}
	if p.DType != 0 {
		r.DType = p.DType.String()
	}
	return r
}

func reportPorts(ports []legacy.Port) []portReport {
	reports := make([]portReport, len(ports))
	for i, p := range ports {
		reports[i] = reportPort(p)
	}
	return reports
}

func reportArray(name string, x core.Value) portReport {
	return reportPort(legacy.Port{Name: name, DType: x.DType(), Shape: core.Partial(x.Shape()...)})
}

func (r portReport) dtypeText() string { return cmp.Or(r.DType, "?") }

type shapeReport struct{ core.PartialShape }

// MarshalJSON writes null for an unknown size, and for the whole shape if even its rank is unknown.
func (s shapeReport) MarshalJSON() ([]byte, error) {
	sizes, ranked := s.Sizes()
	if !ranked {
		return json.Marshal(nil)
	}
	known := make([]*int, len(sizes))
	for axis, size := range sizes {
		if size != core.Unknown {
			known[axis] = &size
		}
	}
	return json.Marshal(known)
}

func printPorts(w io.Writer, title string, ports []portReport) {
	var rows [][]string
	for _, port := range ports {
		rows = append(rows, []string{port.Name, port.dtypeText(), port.Shape.String()})
	}
	fmt.Fprintln(w, "\n"+title)
	printTable(w, rows)
}
