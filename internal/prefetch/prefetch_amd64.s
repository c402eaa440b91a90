//go:build !purego

#include "textflag.h"

TEXT ·Around(SB), NOSPLIT, $0-8
	MOVQ       address+0(FP), AX
	PREFETCHT0 4096(AX)
	PREFETCHT0 -4096(AX)
	RET
