// Package isa chooses the instruction set that kernels run on.
package isa

import (
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/cpu"
)

// Level is an instruction set. Levels are in order of their vectors' width.
type Level uint8

// The levels.
const (
	Portable Level = iota
	NEON           // which every arm64 processor has
	AVX2           // with FMA and BMI, and F16C, which every such processor has
	AVX512         // F, BW, DQ and VL
)

var names = [...]string{"portable", "neon", "avx2", "avx512"}

func (l Level) String() string { return names[l] }

// Lower returns the next level down that a processor with l also has.
func (l Level) Lower() Level {
	if l == AVX512 {
		return AVX2
	}
	return Portable
}

// Included returns l and the levels that come with it, lowest first.
func (l Level) Included() []Level {
	if l == Portable {
		return []Level{Portable}
	}
	return append(l.Lower().Included(), l)
}

var current = capped(supported(), os.Getenv("MXNP_CPU"))

// Current returns the level in use.
func Current() Level { return current }

// Each calls test at every level up to the current one. Nothing else may run kernels meanwhile.
func Each(test func(Level)) {
	top := current
	defer func() { current = top }()
	for _, level := range top.Included() {
		current = level
		test(level)
	}
}

func supported() Level {
	x := &cpu.X86
	switch {
	case runtime.GOARCH == "arm64":
		return NEON
	case runtime.GOARCH != "amd64" || !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2:
		return Portable
	case x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL:
		return AVX512
	}
	return AVX2
}

// capped lowers level to the one named. It never raises it, and ignores a name that it does not know.
func capped(level Level, name string) Level {
	for _, l := range level.Included() {
		if strings.EqualFold(name, l.String()) {
			return l
		}
	}
	return level
}
