#include "textflag.h"

// func makerPrefix() uint32
TEXT ·makerPrefix(SB), NOSPLIT, $0-4
	XORL AX, AX
	CPUID
	MOVL BX, ret+0(FP)
	RET
