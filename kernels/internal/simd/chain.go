package simd

import "github.com/mxnp/mxnp/kernels/strided"

// Chain runs several cheap operations on n elements in one loop, with the running value held in registers.
// Links points to adjacent [Link]s, of which the first is a [Load] and the last a [Finish], and slots to the
// pointers that they name. Its twin is the operations' own loops, run one after the other.
type Chain struct {
	Type strided.Type
	Run  func(links, slots pointer, n int)
}

// ChainVectors is the most vectors that a [Chain] holds at a time.
const ChainVectors = 8

// A Link is an action on the running value, with an operand. It is one word, since loads bound a chain.
type Link struct {
	Wrap   int16 // masks the index into the operand: -1, or one less than a multiple of the elements held
	Action Action
	Slot   int32
}

// Action is what a [Link] does.
type Action uint16

// The actions. Each Choose compares the running value with its operand, and replaces it with the next link's
// operand where that holds, and with that of the link after elsewhere.
const (
	Multiply Action = iota
	Load
	Store
	Add
	Subtract
	SubtractFrom
	Finish // stores, and ends the chain
	Fetch  // brings what follows in the operand into the cache
	Square
	Maximum
	Minimum
	Divide
	Sqrt
	ChooseLess
	ChooseLessEqual
	ChooseEqual
	ChooseNotEqual
)

// Formula is a common [Chain] as straight-line code, which takes about half the time.
// Its links name the operands in the order of the text, and then the result.
//
// The text is postfix. Each x is an operand; + - * ^ are the sum, difference, product and square; > is the maximum;
// l and = compare; and ? picks by a comparison. A sum or product never has a bare x first and an expression second.
type Formula struct {
	Text string
	Type strided.Type
	Run  func(links, slots pointer, n int)
}
