//go:build !purego

#include "textflag.h"

// EACH and DONE enclose a loop over dst, eight values at a time, at index AX.
#define EACH \
	MOVQ dst_base+0(FP), DI; \
	MOVQ dst_len+8(FP), CX; \
	XORQ AX, AX; \
	ANDQ $-8, CX; \
	JZ   done; \
loop:

#define DONE(result) \
	VMOVUPS result, (DI)(AX*4); \
	ADDQ    $8, AX; \
	CMPQ    AX, CX; \
	JLT     loop; \
done: \
	VZEROUPPER; \
	RET

#define CONSTANT(bits, reg) MOVL $bits, DX; VMOVD DX, X0; VBROADCASTSS X0, reg

// -80, 80, log2(e), ln(2), then 1/5!, 1/4!, 1/3!, 1/2 and 1.
#define EXP_CONSTANTS \
	CONSTANT(0xc2a00000, Y4); \
	CONSTANT(0x42a00000, Y5); \
	CONSTANT(0x3fb8aa3b, Y6); \
	CONSTANT(0x3f317218, Y7); \
	CONSTANT(0x3c088889, Y8); \
	CONSTANT(0x3d2aaaab, Y9); \
	CONSTANT(0x3e2aaaab, Y10); \
	CONSTANT(0x3f000000, Y11); \
	CONSTANT(0x3f800000, Y12)

// Y3 = exp(Y0), as 2^n times a Taylor series in Y0 - n ln(2).
#define EXP \
	VMAXPS       Y4, Y0, Y0; \
	VMINPS       Y5, Y0, Y0; \
	VMULPS       Y6, Y0, Y1; \
	VCVTPS2DQ    Y1, Y1; \
	VCVTDQ2PS    Y1, Y2; \
	VFNMADD231PS Y7, Y2, Y0; \
	VMOVAPS      Y8, Y3; \
	VFMADD213PS  Y9, Y0, Y3; \
	VFMADD213PS  Y10, Y0, Y3; \
	VFMADD213PS  Y11, Y0, Y3; \
	VFMADD213PS  Y12, Y0, Y3; \
	VFMADD213PS  Y12, Y0, Y3; \
	VPSLLD       $23, Y1, Y1; \
	VPADDD       Y1, Y3, Y3

TEXT ·fastAdd(SB), NOSPLIT, $0-52
	MOVQ         a_base+24(FP), SI
	VBROADCASTSS w+48(FP), Y1
	EACH
	VMOVUPS      (DI)(AX*4), Y0
	VFMADD231PS  (SI)(AX*4), Y1, Y0
	DONE(Y0)

TEXT ·fastAddMul(SB), NOSPLIT, $0-76
	MOVQ         a_base+24(FP), SI
	MOVQ         b_base+48(FP), BX
	VBROADCASTSS w+72(FP), Y1
	EACH
	VMULPS       (SI)(AX*4), Y1, Y2
	VMOVUPS      (DI)(AX*4), Y0
	VFMADD231PS  (BX)(AX*4), Y2, Y0
	DONE(Y0)

TEXT ·fastMaxSum(SB), NOSPLIT, $0-72
	MOVQ    a_base+24(FP), SI
	MOVQ    b_base+48(FP), BX
	EACH
	VMOVUPS (SI)(AX*4), Y0
	VADDPS  (BX)(AX*4), Y0, Y0
	VMAXPS  (DI)(AX*4), Y0, Y0
	DONE(Y0)

TEXT ·fastGate(SB), NOSPLIT, $0-48
	MOVQ   a_base+24(FP), SI
	VXORPS Y1, Y1, Y1
	EACH
	VCMPPS $1, (SI)(AX*4), Y1, Y0 // 0 < a
	VANDPS (DI)(AX*4), Y0, Y0
	DONE(Y0)

TEXT ·fastClamp(SB), NOSPLIT, $0-32
	VBROADCASTSS lo+24(FP), Y1
	VBROADCASTSS hi+28(FP), Y2
	EACH
	VMAXPS       (DI)(AX*4), Y1, Y0
	VMINPS       Y2, Y0, Y0
	DONE(Y0)

TEXT ·fastExp(SB), NOSPLIT, $0-48
	MOVQ    a_base+24(FP), SI
	EXP_CONSTANTS
	EACH
	VMOVUPS (SI)(AX*4), Y0
	EXP
	DONE(Y3)

// Y3 = sigmoid(-Y0).
#define SIGMOID EXP; VADDPS Y12, Y3, Y3; VDIVPS Y3, Y12, Y3

// Each loop is short, so that the processor overlaps its rounds.
TEXT ·fastLSTMCell(SB), NOSPLIT, $0-120
	MOVQ   dst_len+8(FP), CX
	MOVQ   gates_base+24(FP), SI
	LEAQ   (SI)(CX*4), R8        // forget
	LEAQ   (R8)(CX*4), R9        // out
	LEAQ   (R9)(CX*4), R10       // candidate
	LEAQ   (R10)(CX*4), R11      // the end
	MOVQ   before_base+48(FP), BX
	MOVQ   cell_base+72(FP), R12
	MOVQ   squash_base+96(FP), R13
	EXP_CONSTANTS
	VXORPS Y13, Y13, Y13
	MOVQ   SI, AX
	JMP    more

gate:
	VSUBPS (AX), Y13, Y0
	CMPQ   AX, R10
	JCS    single
	VADDPS Y0, Y0, Y0

single:
	SIGMOID
	VMOVUPS Y3, (AX)
	ADDQ    $32, AX

more:
	CMPQ AX, R11
	JCS  gate

	EACH
	VMOVUPS     (SI)(AX*4), Y1
	VADDPS      Y1, Y1, Y0
	VMULPS      (R10)(AX*4), Y0, Y0
	VSUBPS      Y1, Y0, Y0
	VMOVUPS     (R8)(AX*4), Y1
	VFMADD231PS (BX)(AX*4), Y1, Y0
	VMOVUPS     Y0, (R12)(AX*4)
	VADDPS      Y0, Y0, Y0
	VSUBPS      Y0, Y13, Y0
	SIGMOID
	VMOVUPS     Y3, (R13)(AX*4)
	VMOVUPS     (R9)(AX*4), Y1
	VADDPS      Y1, Y1, Y0
	VMULPS      Y3, Y0, Y0
	VSUBPS      Y1, Y0, Y0
	DONE(Y0)

TEXT ·fastAdam(SB), NOSPLIT, $0-104
	MOVQ         g_base+24(FP), SI
	MOVQ         mean_base+48(FP), R8
	MOVQ         square_base+72(FP), R9
	MOVQ         s+96(FP), BX
	VBROADCASTSS (BX), Y8   // meanRate
	VBROADCASTSS 4(BX), Y9  // squareRate
	VBROADCASTSS 8(BX), Y10 // keep
	VBROADCASTSS 12(BX), Y11 // rate
	VBROADCASTSS 16(BX), Y12 // epsilon
	VXORPS       Y13, Y13, Y13
	EACH
	VMOVUPS      (SI)(AX*4), Y0
	VMOVUPS      Y13, (SI)(AX*4)
	VMOVUPS      (R8)(AX*4), Y1
	VSUBPS       Y1, Y0, Y3
	VFMADD231PS  Y8, Y3, Y1
	VMOVUPS      Y1, (R8)(AX*4)
	VMOVUPS      (R9)(AX*4), Y2
	VFMSUB213PS  Y2, Y0, Y0
	VFMADD231PS  Y9, Y0, Y2
	VMOVUPS      Y2, (R9)(AX*4)
	VSQRTPS      Y2, Y2
	VADDPS       Y12, Y2, Y2
	VDIVPS       Y2, Y1, Y1
	VMULPS       (DI)(AX*4), Y10, Y0
	VFNMADD231PS Y11, Y1, Y0
	DONE(Y0)
