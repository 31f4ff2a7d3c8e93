//go:build !purego

#include "textflag.h"

// Go's assembler lacks these instructions on four floats. The arguments are the
// numbers of V registers, with the result last.
#define FADD4(n, m, d) WORD $(0x4E20D400 | m<<16 | n<<5 | d)
#define FSUB4(n, m, d) WORD $(0x4EA0D400 | m<<16 | n<<5 | d)
#define FMUL4(n, m, d) WORD $(0x6E20DC00 | m<<16 | n<<5 | d)
#define FDIV4(n, m, d) WORD $(0x6E20FC00 | m<<16 | n<<5 | d)
#define FMAX4(n, m, d) WORD $(0x4E20F400 | m<<16 | n<<5 | d)
#define FMIN4(n, m, d) WORD $(0x4EA0F400 | m<<16 | n<<5 | d)
#define FNEG4(n, d) WORD $(0x6EA0F800 | n<<5 | d)
#define FCMGTZERO4(n, d) WORD $(0x4EA0C800 | n<<5 | d)
#define FCVTNS4(n, d) WORD $(0x4E21A800 | n<<5 | d)
#define SCVTF4(n, d) WORD $(0x4E21D800 | n<<5 | d)

// EACH and DONE enclose a loop over dst, four values at a time, at R0.
#define EACH \
	MOVD dst_base+0(FP), R0; \
	MOVD dst_len+8(FP), R3; \
	LSR  $2, R3; \
	CBZ  R3, done; \
loop:

#define DONE(result) \
	VST1.P [result], 16(R0); \
	SUBS   $1, R3; \
	BNE    loop; \
done: \
	RET

#define CONSTANT(bits, reg) MOVW $bits, R4; VDUP R4, reg

// -80, 80, log2(e), ln(2), then 1/5!, 1/4!, 1/3!, 1/2 and 1.
#define EXP_CONSTANTS \
	CONSTANT(0xc2a00000, V16.S4); \
	CONSTANT(0x42a00000, V17.S4); \
	CONSTANT(0x3fb8aa3b, V18.S4); \
	CONSTANT(0x3f317218, V19.S4); \
	CONSTANT(0x3c088889, V20.S4); \
	CONSTANT(0x3d2aaaab, V21.S4); \
	CONSTANT(0x3e2aaaab, V22.S4); \
	CONSTANT(0x3f000000, V23.S4); \
	CONSTANT(0x3f800000, V24.S4)

// V3 = exp(V0), as 2^n times a Taylor series in V0 - n ln(2).
#define EXP \
	FMAX4(0, 16, 0); \
	FMIN4(0, 17, 0); \
	FMUL4(0, 18, 1); \
	FCVTNS4(1, 1); \
	SCVTF4(1, 2); \
	VFMLS V19.S4, V2.S4, V0.S4; \
	VMOV  V21.B16, V3.B16; \
	VFMLA V20.S4, V0.S4, V3.S4; \
	VMOV  V22.B16, V2.B16; \
	VFMLA V3.S4, V0.S4, V2.S4; \
	VMOV  V23.B16, V3.B16; \
	VFMLA V2.S4, V0.S4, V3.S4; \
	VMOV  V24.B16, V2.B16; \
	VFMLA V3.S4, V0.S4, V2.S4; \
	VMOV  V24.B16, V3.B16; \
	VFMLA V2.S4, V0.S4, V3.S4; \
	VSHL  $23, V1.S4, V1.S4; \
	VADD  V1.S4, V3.S4, V3.S4

TEXT ·fastAdd(SB), NOSPLIT, $0-52
	MOVD   a_base+24(FP), R1
	MOVWU  w+48(FP), R4
	VDUP   R4, V4.S4
	EACH
	VLD1   (R0), [V0.S4]
	VLD1.P 16(R1), [V1.S4]
	VFMLA  V1.S4, V4.S4, V0.S4
	DONE(V0.S4)

TEXT ·fastAddMul(SB), NOSPLIT, $0-76
	MOVD   a_base+24(FP), R1
	MOVD   b_base+48(FP), R2
	MOVWU  w+72(FP), R4
	VDUP   R4, V4.S4
	EACH
	VLD1   (R0), [V0.S4]
	VLD1.P 16(R1), [V1.S4]
	VLD1.P 16(R2), [V2.S4]
	FMUL4(1, 4, 1)
	VFMLA  V1.S4, V2.S4, V0.S4
	DONE(V0.S4)

TEXT ·fastMaxSum(SB), NOSPLIT, $0-72
	MOVD   a_base+24(FP), R1
	MOVD   b_base+48(FP), R2
	EACH
	VLD1   (R0), [V0.S4]
	VLD1.P 16(R1), [V1.S4]
	VLD1.P 16(R2), [V2.S4]
	FADD4(1, 2, 1)
	FMAX4(0, 1, 0)
	DONE(V0.S4)

TEXT ·fastGate(SB), NOSPLIT, $0-48
	MOVD   a_base+24(FP), R1
	EACH
	VLD1   (R0), [V0.S4]
	VLD1.P 16(R1), [V1.S4]
	FCMGTZERO4(1, 1)
	VAND   V1.B16, V0.B16, V0.B16
	DONE(V0.S4)

TEXT ·fastClamp(SB), NOSPLIT, $0-32
	MOVWU lo+24(FP), R4
	VDUP  R4, V1.S4
	MOVWU hi+28(FP), R4
	VDUP  R4, V2.S4
	EACH
	VLD1  (R0), [V0.S4]
	FMAX4(0, 1, 0)
	FMIN4(0, 2, 0)
	DONE(V0.S4)

TEXT ·fastExp(SB), NOSPLIT, $0-48
	MOVD   a_base+24(FP), R1
	EXP_CONSTANTS
	EACH
	VLD1.P 16(R1), [V0.S4]
	EXP
	DONE(V3.S4)

// V3 = sigmoid(V0).
#define SIGMOID FNEG4(0, 0); EXP; FADD4(3, 24, 3); FDIV4(24, 3, 3)

// Each loop is short, so that the processor overlaps its rounds.
TEXT ·fastLSTMCell(SB), NOSPLIT, $0-120
	MOVD dst_len+8(FP), R3
	MOVD gates_base+24(FP), R1
	ADD  R3<<2, R1, R5           // forget
	ADD  R3<<2, R5, R6           // out
	ADD  R3<<2, R6, R7           // candidate
	ADD  R3<<2, R7, R8           // the end
	MOVD before_base+48(FP), R9
	MOVD cell_base+72(FP), R10
	MOVD squash_base+96(FP), R11
	EXP_CONSTANTS
	MOVD R1, R2
	B    more

gate:
	VLD1 (R2), [V0.S4]
	CMP  R7, R2
	BLO  single
	FADD4(0, 0, 0)

single:
	SIGMOID
	VST1.P [V3.S4], 16(R2)

more:
	CMP R8, R2
	BLO gate

	EACH
	VLD1.P 16(R1), [V1.S4]
	VLD1.P 16(R7), [V2.S4]
	FADD4(1, 1, 0)
	FMUL4(0, 2, 0)
	FSUB4(0, 1, 0)
	VLD1.P 16(R5), [V1.S4]
	VLD1.P 16(R9), [V2.S4]
	VFMLA  V1.S4, V2.S4, V0.S4
	VST1.P [V0.S4], 16(R10)
	FADD4(0, 0, 0)
	SIGMOID
	VST1.P [V3.S4], 16(R11)
	VLD1.P 16(R6), [V1.S4]
	FADD4(1, 1, 0)
	FMUL4(0, 3, 0)
	FSUB4(0, 1, 0)
	DONE(V0.S4)
