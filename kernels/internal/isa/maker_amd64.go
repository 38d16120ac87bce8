package isa

import "encoding/binary"

// makerPrefix returns the first four letters of the maker's name, such as GenuineIntel.
func makerPrefix() uint32

var intel = makerPrefix() == binary.LittleEndian.Uint32([]byte("Genu"))

// IsIntel reports whether the processor is Intel's. That may decide what is fetched ahead, but never a result.
func IsIntel() bool { return intel }
