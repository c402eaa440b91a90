//go:build !purego

#include "textflag.h"

// func Here() Caller
TEXT ·Here(SB), NOSPLIT|NOFRAME, $0-24
	MOVQ (TLS), AX
	MOVQ AX, ret_descriptor+0(FP)
	MOVQ BP, ret_frame+8(FP)
	MOVQ 0(SP), AX
	MOVQ AX, ret_pc+16(FP)
	RET
