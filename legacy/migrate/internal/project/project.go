// Package project writes a migrated model's folder: its source, weights, test, command and report.
package project

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/safetensors"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/internal/listing"
	"github.com/mxnp/mxnp/legacy/migrate/internal/code"
	"github.com/mxnp/mxnp/legacy/migrate/internal/spell"
)

const (
	reportName    = "MIGRATION.md"
	weightsName   = "weights.safetensors"
	recordingName = "testdata/recording.safetensors"
)

// Written says what was written.
type Written struct {
	ImportPath   string
	NewModule    bool
	Lines, Noted int
}

// A migration is a model on its way out.
type migration struct {
	*place
	code.Source
	*listing.Listing
	spelling *spell.Spelling
}

// Write migrates a model to dir.
func Write(ctx context.Context, model *legacy.Model, dir string, shapes map[string][]int, overwrite bool) (Written, error) {
	at, err := locate(dir, overwrite)
	if err != nil {
		return Written{}, err
	}
	m, err := newMigration(ctx, model, shapes)
	if err != nil {
		return Written{}, err
	}
	m.place = at
	texts, err := m.texts()
	if err != nil {
		return Written{}, err
	}
	recording, err := m.record(ctx, model)
	if err != nil {
		return Written{}, err
	}
	files := map[string]func(io.Writer) error{
		weightsName:   func(w io.Writer) error { return safetensors.Write(w, safetensors.File{Arrays: m.weights()}) },
		recordingName: func(w io.Writer) error { return safetensors.Write(w, recording) },
	}
	for name, text := range texts {
		files[name] = func(w io.Writer) error {
			_, err := w.Write(text)
			return err
		}
	}
	if err := at.write(ctx, files); err != nil {
		return Written{}, err
	}
	noted := map[*listing.Layer]bool{}
	for _, note := range m.spelling.Notes {
		noted[note.Layer] = true
	}
	return Written{at.ImportPath, at.NewModule, bytes.Count(texts["model.go"], []byte("\n")), len(noted)}, nil
}

func newMigration(ctx context.Context, model *legacy.Model, shapes map[string][]int) (*migration, error) {
	l, err := listing.New(ctx, model, shapes)
	if err != nil {
		return nil, err
	}
	spelling, err := spell.New(l)
	if err != nil {
		return nil, err
	}
	m := &migration{Listing: l, spelling: spelling}
	spelling.Program.Doc = m.forwardDoc()
	m.Source = code.Write(spelling.Program)
	return m, nil
}

func (m *migration) weights() map[string]core.Value {
	arrays := map[string]core.Value{}
	for _, name := range m.Names {
		arrays[name] = m.spelling.Weights[name]
	}
	return arrays
}

// A section of the report is a topic with its nodes.
type section struct {
	spell.Topic
	Layers []*listing.Layer
}

// Sections is for the report's template.
func (m *migration) Sections() []*section {
	var sections []*section
	for _, note := range m.spelling.Notes {
		at := slices.IndexFunc(sections, func(s *section) bool { return s.Topic == note.Topic })
		if at < 0 {
			at, sections = len(sections), append(sections, &section{Topic: note.Topic})
		}
		sections[at].Layers = append(sections[at].Layers, note.Layer)
	}
	return sections
}
