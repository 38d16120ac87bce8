package main

import (
	"encoding/binary"
	"fmt"
	"log"
	"reflect"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	value   = operand.Op // a virtual register, unless it says otherwise
	integer = reg.GPVirtual
	memory  = operand.Mem
	imm     = operand.U8
)

// emit adds an instruction, with its operands in Intel's order: the destination, its mask, the sources.
func emit(name string, operands ...operand.Op) {
	if translating != nil {
		translating.instruction(name, operands)
		return
	}
	method := reflect.ValueOf(asm).MethodByName(name)
	if !method.IsValid() {
		log.Fatalf("no instruction is named %s", name)
	}
	var args []reflect.Value
	for _, o := range slices.Backward(operands) {
		args = append(args, reflect.ValueOf(o))
	}
	method.Call(args)
	if _, err := asm.Result(); err != nil {
		log.Fatalf("%s: %s %v: %v", current.Name, name, operands, err)
	}
}

// The function being written.
var (
	current *ir.Function
	labels  int
	hoisted map[string]value // constants that are loaded once, at its start
	budget  int              // how many it may have
)

// begin starts a function and returns its name. The signature spells unsafe.Pointer as "pointer".
func (m machine) begin(name, signature string) string {
	name = strings.ToLower(name[:1]) + name[1:] + m.setName()
	fmt.Fprintf(&declarations, "func %s%s\n", name, signature)
	asm.Function(name)
	asm.Attributes(attr.NOSPLIT)
	asm.SignatureExpr("func" + strings.ReplaceAll(signature, " pointer", " *byte"))
	file, _ := asm.Result()
	current, labels, hoisted, budget = file.Sections[len(file.Sections)-1].(*ir.Function), 0, map[string]value{}, 4
	if m.wide() {
		budget = 18
	}
	return name
}

func end() {
	asm.VZEROUPPER()
	asm.RET()
}

func argument(name string) integer {
	r := asm.GP64()
	asm.Load(asm.Param(name), r)
	return r
}

func clone(from integer) integer {
	r := asm.GP64()
	emit("MOVQ", r, from)
	return r
}

func zeroed() integer {
	r := asm.GP64()
	emit("XORL", r.As32(), r.As32())
	return r
}

func newLabel(role string) operand.LabelRef {
	labels++
	return operand.LabelRef(fmt.Sprintf("%s%d", role, labels))
}

func place(label operand.LabelRef) { asm.Label(string(label)) }

// repeat runs body count times, which may be none.
func repeat(count integer, body func()) {
	left, again, done := clone(count), newLabel("again"), newLabel("done")
	emit("TESTQ", left, left)
	emit("JZ", done)
	place(again)
	body()
	emit("DECQ", left)
	emit("JNZ", again)
	place(done)
}

// The constants of the file being written.
var (
	dataSize    int
	dataOffsets map[string]int
)

func startData() {
	asm.StaticGlobal("constants")
	asm.DataAttributes(attr.RODATA | attr.NOPTR)
	dataSize, dataOffsets = 0, map[string]int{}
}

// data returns where bytes, a multiple of 8, lie among the constants.
func data(bytes []byte) memory {
	offset, ok := dataOffsets[string(bytes)]
	if !ok {
		offset = dataSize
		dataOffsets[string(bytes)] = offset
		for word := range slices.Chunk(bytes, 8) {
			asm.AddDatum(dataSize, operand.U64(binary.LittleEndian.Uint64(word)))
			dataSize += 8
		}
	}
	return operand.NewDataAddr(operand.NewStaticSymbol("constants"), offset)
}

// hoist returns a constant that load makes in one instruction. While the budget lasts, that
// instruction moves to the start of the function. Nothing may overwrite the result.
func hoist(bytes []byte, load func(memory) value) value {
	if translating != nil {
		return translating.constant(bytes)
	}
	if v, ok := hoisted[string(bytes)]; ok {
		return v
	}
	if weaving != nil {
		return weaving.share(func() value { return load(data(bytes)) })
	}
	v := load(data(bytes))
	if len(hoisted) < budget {
		last := len(current.Nodes) - 1
		current.Nodes = slices.Insert(current.Nodes[:last:last], len(hoisted), current.Nodes[last])
		hoisted[string(bytes)] = v
	}
	return v
}

// pack lays out the low size bytes of each number.
func pack[T int | uint64](size int, numbers ...T) []byte {
	var bytes []byte
	for _, n := range numbers {
		bytes = append(bytes, binary.LittleEndian.AppendUint64(nil, uint64(n))[:size]...)
	}
	return bytes
}

func tabulate[T any](n int, f func(i int) T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = f(i)
	}
	return list
}
