//go:build !purego

#include "textflag.h"

// func Here() Caller
TEXT ·Here(SB), NOSPLIT|NOFRAME, $0-24
	MOVD g, ret_descriptor+0(FP)
	MOVD R29, ret_frame+8(FP)
	MOVD R30, ret_pc+16(FP)
	RET
