//go:build !purego

#include "textflag.h"

TEXT ·Around(SB), NOSPLIT, $0-8
	MOVD address+0(FP), R0
	SUB  $4096, R0
	PRFM (R0), PSTL1KEEP
	PRFM 8192(R0), PSTL1KEEP
	RET
