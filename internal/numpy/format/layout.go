package format

import (
	"bytes"
	"strings"
)

const ellipsis = "..."

// A page takes words in row-major order, and nests them in brackets.
type page struct {
	sample
	text          []byte
	words         []string // those still to place
	separator     string
	margin, width int // the columns at which the first bracket stands and the last line must end
}

func (o Options) layOut(s sample, separator string, margin, width int) string {
	switch {
	case s.shape.Len() == 0:
		return "[]"
	case len(s.shape) == 0:
		return s.words(o)[0]
	}
	p := page{sample: s, text: []byte(spaces(margin)), words: s.words(o), separator: separator, margin: margin, width: width}
	p.block(0)
	return string(p.text[margin:])
}

func (p *page) block(axis int) {
	p.text = append(p.text, '[')
	size, innermost := p.shape[axis], axis == len(p.shape)-1
	for i := range size {
		if p.cut[axis] && i == size/2 {
			p.separate(axis, ellipsis)
			p.text = append(p.text, ellipsis...)
		}
		if i > 0 {
			p.separate(axis, p.words[0])
		}
		if innermost {
			p.text, p.words = append(p.text, p.words[0]...), p.words[1:]
		} else {
			p.block(axis + 1)
		}
	}
	p.text = append(p.text, ']')
}

// separate goes between two items of an axis. Every line leaves room for all the closing brackets.
func (p *page) separate(axis int, next string) {
	p.text = append(p.text, p.separator...)
	lineBreaks := len(p.shape) - 1 - axis
	if lineBreaks == 0 {
		used := len(p.text) - 1 - bytes.LastIndexByte(p.text, '\n')
		if used+len(next)+len(p.shape) <= p.width {
			return
		}
		lineBreaks = 1
	}
	p.text = append(bytes.TrimRight(p.text, " "), strings.Repeat("\n", lineBreaks)+spaces(p.margin+axis+1)...)
}
