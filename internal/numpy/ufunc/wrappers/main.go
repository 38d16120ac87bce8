// Command wrappers writes package np's function, and its Into form, for each entry in package ufunc's tables.
package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
)

const header = `// Code generated from internal/numpy/ufunc/%s; DO NOT EDIT.

package np

import "github.com/mxnp/mxnp/internal/numpy/ufunc"
`

// The patterns take a name and its comment.
var patterns = map[string]string{
	"unary.go": `
%[2]sfunc %[1]s[T Operand](x T, options ...Option) Array {
	return wrap(ufunc.%[1]s.Call(options, operand(x)))
}

// %[1]sInto is [%[1]s] with out=dst.
func %[1]sInto[T Operand](dst Array, x T, options ...Option) error {
	return ufunc.%[1]s.Into(dst.value(), options, operand(x))
}
`,
	"binary.go": `
%[2]sfunc %[1]s[A, B Operand](a A, b B, options ...Option) Array {
	return wrap(ufunc.%[1]s.Call(options, operand(a), operand(b)))
}

// %[1]sInto is [%[1]s] with out=dst.
func %[1]sInto[A, B Operand](dst Array, a A, b B, options ...Option) error {
	return ufunc.%[1]s.Into(dst.value(), options, operand(a), operand(b))
}
`,
}

func main() {
	for table := range patterns {
		source, err := generate(".", table)
		if err == nil {
			err = os.WriteFile(target(".", table), source, 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func target(folder, table string) string { return filepath.Join(folder, "../../../np/ufunc_"+table) }

// generate returns the wrappers of one of the tables in package ufunc's folder.
func generate(folder, table string) ([]byte, error) {
	file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(folder, table), nil, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, header, table)
	for node := range ast.Preorder(file) {
		if entry, ok := node.(*ast.ValueSpec); ok {
			comment := ""
			for _, line := range entry.Doc.List {
				comment += line.Text + "\n"
			}
			fmt.Fprintf(&out, patterns[table], entry.Names[0].Name, comment)
		}
	}
	return out.Bytes(), nil
}
