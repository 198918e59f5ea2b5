#include "compiler/target/target.h"

#include "abi/release.h"
#include "cpu/tuning.h"

#define SSE2 "+sse2"
#define SSSE3 SSE2 ",+sse3,+ssse3"
#define SSE42 SSSE3 ",+sse4.1,+sse4.2,+popcnt"
#define AVX SSE42 ",+avx"
#define AVX2 AVX ",+avx2,+fma,+f16c,+bmi,+bmi2,+lzcnt,+movbe"
#define AVX512 AVX2 ",+avx512f,+avx512dq,+avx512cd,+avx512bw,+avx512vl"

enum {
    OF_AVX = LW_HAS_ROUNDING | LW_HAS_MASKED_STORE,
    OF_AVX2 = OF_AVX | LW_HAS_FMA | LW_HAS_HALF_CONVERSION | LW_HAS_GATHER | LW_HAS_VARIABLE_PERMUTE,
    OF_AVX512 = OF_AVX2 | LW_HAS_MASK_REGISTERS | LW_HAS_WIDE_PERMUTE | LW_HAS_LONG_CONVERSION,
};

static const struct lw_intrinsic_form xmm[LW_INSTRUCTION_COUNT] = {
    {"llvm.x86.sse.rcp.ps", 1}, {"llvm.x86.sse.rsqrt.ps", 1}, {"llvm.x86.sse2.cvtps2dq", 1}};
static const struct lw_intrinsic_form ymm[LW_INSTRUCTION_COUNT] = {
    {"llvm.x86.avx.rcp.ps.256", 1}, {"llvm.x86.avx.rsqrt.ps.256", 1}, {"llvm.x86.avx.cvt.ps2dq.256", 1}};
static const struct lw_intrinsic_form zmm[LW_INSTRUCTION_COUNT] = {{"llvm.x86.avx512.rcp14.ps.512", 3},
                                                                   {"llvm.x86.avx512.rsqrt14.ps.512", 3},
                                                                   {"llvm.x86.avx512.mask.cvtps2dq.512", 4}};

const char lw_stream_fence[] = "llvm.x86.sse.sfence";

static const struct lw_target targets[LW_VARIANT_COUNT] = {
    [LW_SSE2] = {SSE2, 0, 16, 16, "sse2", xmm, NULL},
    [LW_SSSE3] = {SSSE3, 0, 16, 16, "sse2", xmm, NULL},
    [LW_SSE42] = {SSE42, LW_HAS_ROUNDING, 16, 16, "sse4", xmm, NULL},
    [LW_AVX] = {AVX, OF_AVX, 32, 16, "avx", ymm, NULL},
    [LW_AVX2] = {AVX2, OF_AVX2, 32, 16, "avx2", ymm, "llvm.x86.avx2.permd"},
    [LW_AVX512] = {AVX512, OF_AVX512, 64, 32, "avx512f", zmm, "llvm.x86.avx512.vpermi2var.d.512"},
};

/* In the order of struct lw_costs. An Atom has fewer units, and splits 256-bit operations in two. */
static const struct lw_tuning tunings[LW_TUNING_COUNT] = {
    [LW_TUNING_GENERIC] = {"generic", "x86-64-v4", "", {0.3, 0.4, 0.6, 1.1, 8, 16, 10, 60, 1, 4}},
    [LW_TUNING_ATOM] = {"tremont", "gracemont", "", {0.35, 0.8, 1.0, 1.5, 10, 16, 12, 60, 1.2, 5}},
    [LW_TUNING_CORE] = {"sandybridge", "skylake", "", {0.3, 0.4, 0.6, 1.1, 8, 16, 10, 60, 1, 4}},
    [LW_TUNING_XEON] = {"sandybridge", "x86-64-v4", "", {0.3, 0.4, 0.6, 1.1, 8, 16, 10, 60, 1, 4}},
    /* AMD's CPUs extract a bit field in one cycle, which shortens every chain of table look-ups. Intel's take six. */
    [LW_TUNING_ZEN] = {"generic", "x86-64-v4", ",+fast-bextr", {0.25, 0.35, 0.6, 1.1, 8, 16, 10, 60, 1.5, 3.8}},
    /* Its four units take two cycles for any operation on a vector of integers, and so need eight chains. */
    [LW_TUNING_ZEN5] = {"generic", "x86-64-v4", ",+fast-bextr", {0.25, 0.35, 0.6, 1.1, 8, 16, 10, 60, 2.7, 3.8}},
};

const struct lw_target *lw_target_of(const struct lw_variant *variant)
{
    return &targets[variant->id];
}

bool lw_target_has(const struct lw_variant *variant, enum lw_ability ability)
{
    return targets[variant->id].abilities & ability;
}

/* SLEEF 4 has one form of each function. Below AVX2 it has no vectors, unless it was built to emulate FMA on SSE2. */
struct lw_sleef_form lw_sleef_form_of(const struct lw_target *target)
{
    if (lw_sleef_major < 4)
        return (struct lw_sleef_form){target->abilities & LW_HAS_FMA ? "finz_" : "cinz_", target->sleef_suffix, false};
    bool is_scalar = !(target->abilities & LW_HAS_FMA);
    return (struct lw_sleef_form){"", is_scalar ? "purec" : target->sleef_suffix, is_scalar};
}

const struct lw_tuning *lw_tuning_for(const struct lw_specialization *specialization)
{
    return &tunings[specialization->tuning < LW_TUNING_COUNT ? specialization->tuning : LW_TUNING_GENERIC];
}

/* Until it is measured, AVX2's gather is taken to be no faster, as on AMD, Atoms and under the Downfall microcode. */
bool lw_prefers_gather(const struct lw_specialization *specialization)
{
    if (specialization->gathers == LW_GATHERS_UNKNOWN)
        return specialization->variant == LW_AVX512;
    return specialization->gathers == LW_GATHERS_FAST && targets[specialization->variant].abilities & LW_HAS_GATHER;
}

bool lw_prefers_masked_scatter(const struct lw_specialization *specialization, uint64_t bytes)
{
    return targets[specialization->variant].abilities & LW_HAS_MASK_REGISTERS && lw_prefers_gather(specialization) &&
           bytes >= 4;
}
