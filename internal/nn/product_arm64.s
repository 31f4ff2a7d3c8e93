//go:build !purego

#include "textflag.h"

// A tile of c stays in V16 to V31 while k rows of b stream past. Strides become bytes.
#define ARGUMENTS \
	MOVD k+0(FP), R0; \
	MOVD a+8(FP), R1; \
	MOVD aRow+16(FP), R2; \
	MOVD aCol+24(FP), R3; \
	MOVD b+32(FP), R4; \
	MOVD bRow+40(FP), R5; \
	MOVD c+48(FP), R6; \
	MOVD cRow+56(FP), R7; \
	LSL  $2, R2; \
	LSL  $2, R3; \
	LSL  $2, R5; \
	LSL  $2, R7

// The tile's four quarters start at R6, and lie R7 bytes apart.
#define LOAD \
	MOVD   R6, R8; \
	VLD1.P (R8)(R7), [V16.S4, V17.S4, V18.S4, V19.S4]; \
	VLD1.P (R8)(R7), [V20.S4, V21.S4, V22.S4, V23.S4]; \
	VLD1.P (R8)(R7), [V24.S4, V25.S4, V26.S4, V27.S4]; \
	VLD1   (R8), [V28.S4, V29.S4, V30.S4, V31.S4]

#define SAVE \
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], (R6)(R7); \
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], (R6)(R7); \
	VST1.P [V24.S4, V25.S4, V26.S4, V27.S4], (R6)(R7); \
	VST1   [V28.S4, V29.S4, V30.S4, V31.S4], (R6)

// STEP adds V0 to V3, times V4, to a quarter.
#define STEP(p, q, r, s) VFMLA V0.S4, V4.S4, p; VFMLA V1.S4, V4.S4, q; VFMLA V2.S4, V4.S4, r; VFMLA V3.S4, V4.S4, s

#define NEXT_OF_A VLD1R.P (R8)(R2), [V4.S4]
#define NEXT_OF_B VLD1.P 64(R8), [V0.S4, V1.S4, V2.S4, V3.S4]

TEXT ·tile4x16(SB), NOSPLIT, $0-64
	ARGUMENTS
	LOAD

loop:
	VLD1.P (R4)(R5), [V0.S4, V1.S4, V2.S4, V3.S4]
	MOVD   R1, R8
	NEXT_OF_A
	STEP(V16.S4, V17.S4, V18.S4, V19.S4)
	NEXT_OF_A
	STEP(V20.S4, V21.S4, V22.S4, V23.S4)
	NEXT_OF_A
	STEP(V24.S4, V25.S4, V26.S4, V27.S4)
	NEXT_OF_A
	STEP(V28.S4, V29.S4, V30.S4, V31.S4)
	ADD    R3, R1
	SUBS   $1, R0
	BNE    loop
	SAVE
	RET

TEXT ·tile1x64(SB), NOSPLIT, $0-64
	ARGUMENTS
	MOVD $64, R7
	LOAD

loop:
	VLD1R.P (R1)(R3), [V4.S4]
	MOVD    R4, R8
	NEXT_OF_B
	STEP(V16.S4, V17.S4, V18.S4, V19.S4)
	NEXT_OF_B
	STEP(V20.S4, V21.S4, V22.S4, V23.S4)
	NEXT_OF_B
	STEP(V24.S4, V25.S4, V26.S4, V27.S4)
	NEXT_OF_B
	STEP(V28.S4, V29.S4, V30.S4, V31.S4)
	ADD     R5, R4
	SUBS    $1, R0
	BNE     loop
	SAVE
	RET
