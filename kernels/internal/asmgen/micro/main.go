// Command micro writes the amd64 assembly of package micro. Each kernel is described once, for
// any vector width, and is emitted for AVX2 and for AVX-512.
//
// The kernels read Go structs by the field offsets in go_asm.h, so the Go side may reorder fields freely.
package main

//go:generate go run . -part product -out ../../micro/product_amd64.s
//go:generate go run . -part stack -out ../../micro/stack_amd64.s
//go:generate go run . -part sparse -out ../../micro/sparse_amd64.s
//go:generate go run . -part matvec -out ../../micro/matvec_amd64.s
//go:generate go run . -part rows -out ../../micro/rows_amd64.s
//go:generate go run . -part fourier -out ../../fourier/pass_amd64.s
//go:generate go run . -part copy -out ../../micro/copy_amd64.s
//go:generate go run . -part strip -out ../../micro/strip_amd64.s

import (
	"flag"
	"log"
	"os"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

// asm collects the instructions.
var asm = build.NewContext()

var parts = map[string]func(machine){
	"product": func(m machine) {
		product{machine: m}.emit()
		product{machine: m, lanewise: true}.emit()
	},
	"stack": func(m machine) {
		if m.size == 4 {
			m.emitStack()
		}
	},
	"sparse": func(m machine) {
		if m == (machine{32, 4}) {
			m.emitNonzeros()
		}
		if m.size == 4 {
			m.emitSparse()
		}
	},
	"matvec": func(m machine) {
		m.emitMatVec("dots", m.dots)
		m.emitMatVec("axpys", m.axpys)
	},
	"rows": func(m machine) {
		if m.size == 8 {
			m.emitMatVec("combine", m.combine)
			m.emitMatVec("outer", m.outer)
			m.emitRotate()
		}
	},
	"fourier": func(m machine) {
		// Every pass is on complex128, so the float32 AVX2 machine stands for vectors of half its width.
		if width, ok := map[machine]int{{32, 4}: 16, {32, 8}: 32, {64, 8}: 64}[m]; ok {
			for _, radix := range []int{2, 3, 4, 5, 7} {
				butterfly{radix, width}.emit()
			}
		}
	},
	"copy": func(m machine) {
		if m == (machine{32, 4}) { // memory bounds it, so one version serves all
			m.emitCopyRows()
		}
	},
	"strip": func(m machine) {
		if m.size != 4 {
			return
		}
		for _, tile := range []int{2, 4} {
			winograd{m, tile}.emit()
		}
		m.emitDepthwise(1)
		m.emitDepthwise(2)
	},
}

func main() {
	flags := flag.NewFlagSet("micro", flag.ExitOnError)
	part := flags.String("part", "", "the family of kernels to write")
	out := flags.String("out", "", "the assembly file")
	_ = flags.Parse(os.Args[1:]) // It exits on an error.
	emit, ok := parts[*part]
	if !ok {
		log.Fatalf("no part is named %q", *part)
	}
	for _, m := range []machine{{32, 4}, {32, 8}, {64, 4}, {64, 8}} {
		emit(m)
	}
	if err := write(*out); err != nil {
		log.Fatal(err)
	}
}

func write(path string) error {
	file, err := asm.Result()
	if err != nil {
		return err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return err
	}
	file.Includes = slices.Insert(file.Includes, 0, "go_asm.h")
	text, err := printer.NewGoAsm(printer.Config{Name: "asmgen/micro"}).Print(file)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}
