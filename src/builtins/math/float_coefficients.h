/* Written by scripts/fit-math. The constant term comes first. */
#pragma once

// clang-format off

/* exp(x) = 1 + x P(x) on [-0.3466, 0.3466], within 6.4e-08 */
static constant float exp_p[] = {
    0x1.ffffeep-1f, 0x1.fffdcp-2f, 0x1.555d42p-3f, 0x1.573c24p-5f, 0x1.0ebc82p-7f,
};

/* exp2(x) = 1 + x P(x) on [-0.5001, 0.5001], within 6.3e-08 */
static constant float exp2_p[] = {
    0x1.62e424p-1f, 0x1.ebf9b4p-3f, 0x1.c6babep-5f, 0x1.3cece6p-7f, 0x1.5aaabp-10f,
};

/* exp10(x) = 1 + x P(x) on [-0.1505, 0.1505], within 1.8e-09 */
static constant float exp10_p[] = {
    0x1.26bb1cp+1f, 0x1.535248p+1f, 0x1.046f9cp+1f, 0x1.2bdba4p+0f, 0x1.156a3ap-1f, 0x1.a4eae8p-3f,
};

/* exp2(x) = 1 + x P(x) on [-0.5001, 0.5001], within 2.1e-09 */
static constant float pow_exp2_p[] = {
    0x1.62e43p-1f, 0x1.ebfbdap-3f, 0x1.c6af7ap-5f, 0x1.3b2f1cp-7f, 0x1.5f0966p-10f, 0x1.40b072p-13f,
};

/* expm1(x) = x + x^2 P(x) on [-0.3467, 0.3467], within 1.4e-08 */
static constant float expm1_p[] = {
    0x1.fffffep-2f, 0x1.5554b4p-3f, 0x1.5556f2p-5f, 0x1.122544p-7f, 0x1.6b9c54p-10f,
};

/* sinh(x) = x + x^3 P(x^2) on [0, 0.3467], within 1.3e-08 */
static constant float sinh_p[] = {
    0x1.5554bp-3f, 0x1.1227ap-7f,
};

/* cosh(x) = 1 + x^2 P(x^2) on [0, 0.3467], within 9.6e-11 */
static constant float cosh_p[] = {
    0x1.p-1f, 0x1.5554e6p-5f, 0x1.6d4f1ap-10f,
};

/* log(1 + x) = x + x^2 P(x) on [-0.2929, 0.4143], within 3.0e-08 */
static constant float log_p[] = {
    -0x1.fffffap-2f, 0x1.5556f2p-2f, -0x1.0004aap-2f, 0x1.98d31cp-3f, -0x1.535b9cp-3f, 0x1.318132p-3f, -0x1.250a66p-3f,
    0x1.65e20ap-4f,
};

/* 2 atanh(x) / log(2) = 2 x / log(2) + x^3 P(x^2) on [0, 0.1716], within 8.1e-10 */
static constant float pow_log2_p[] = {
    0x1.ec70d2p-1f, 0x1.274cap-1f, 0x1.b93ec2p-2f,
};

/* sin(x) = x + x^3 P(x^2) on [0, 1.62], within 1.1e-08 */
static constant float sin_p[] = {
    -0x1.555546p-3f, 0x1.110de6p-7f, -0x1.9f454p-13f, 0x1.5b733p-19f,
};

/* sin(x) = x + x^3 P(x^2) on [0, 0.807], within 4.8e-09 */
static constant float quadrant_sin_p[] = {
    -0x1.555542p-3f, 0x1.110604p-7f, -0x1.98dc6ap-13f,
};

/* cos(x) = 1 + x^2 P(x^2) on [0, 0.807], within 4.9e-08 */
static constant float quadrant_cos_p[] = {
    -0x1.ffffa4p-2f, 0x1.553bbep-5f, -0x1.63da18p-10f,
};

/* tan(x) = x P(x^2) / Q(x^2) on [0, 0.807], within 2.1e-08 */
static constant float tan_p[] = {
    0x1.p+0f, -0x1.8870c4p-4f,
};
static constant float tan_q[] = {
    0x1.p+0f, -0x1.b771aep-2f, 0x1.3e7faep-7f,
};

/* atan(x) = x + x^3 P(x^2) on [0, 1], within 1.7e-08 */
static constant float atan_p[] = {
    -0x1.5554dcp-2f, 0x1.9978e2p-3f, -0x1.230ap-3f, 0x1.b4d858p-4f, -0x1.353fdcp-4f, 0x1.61befp-5f, -0x1.0bd436p-6f,
    0x1.7e0e54p-9f,
};

/* asin(x) = x + x^3 P(x^2) on [0, 0.5], within 4.9e-09 */
static constant float asin_p[] = {
    0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b72p-5f, 0x1.8c415ap-6f, 0x1.5959aap-5f,
};

/* acos(x) = sqrt(1 - x) P(x) on [0, 1], within 3.1e-08 */
static constant float acos_p[] = {
    0x1.921fb6p+0f, -0x1.b780b6p-3f, 0x1.6c8b46p-4f, -0x1.9bc65ap-5f, 0x1.fd7dfep-6f, -0x1.1c0d5ep-6f, 0x1.bf4c34p-8f,
    -0x1.5525e8p-10f,
};

/* erf(x) = x P(x^2) / Q(x^2) on [0, 3.9], within 5.7e-08 */
static constant float erf_p[] = {
    0x1.20dd74p+0f, 0x1.a4ee3ep-3f, 0x1.be9274p-5f, 0x1.1cc90ap-8f, 0x1.2be64ap-12f, 0x1.ddeaccp-20f,
};
static constant float erf_q[] = {
    0x1.p+0f, 0x1.07ed06p-1f, 0x1.ec1deep-4f, 0x1.08876ap-6f, 0x1.4fb21ep-10f, 0x1.28888ap-15f,
};

/* erfc(x) = exp(-x^2) P(x) / Q(x) on [0, 10.1], within 1.8e-07 */
static constant float erfc_p[] = {
    0x1.p+0f, 0x1.ee6d84p-1f, 0x1.bbf2eap-2f, 0x1.50819ep-4f, 0x1.bf44cp-20f,
};
static constant float erfc_q[] = {
    0x1.p+0f, 0x1.0c09dcp+1f, 0x1.cbe9fcp+0f, 0x1.88ae56p-1f, 0x1.2a6e08p-3f,
};

/* (1 - x)^(-1/2) = 1 + x P(x) on [-0.00074, 0.00074], within 3.8e-11 */
static constant float rsqrt_p[] = {
    0x1.000004p-1f, 0x1.800008p-2f,
};

/* (1 - x)^(-1/3) = P(x) on [-0.104, 0.104], within 4.9e-05 */
static constant float cbrt_p[] = {
    0x1.ffffaap-1f, 0x1.56c74cp-2f, 0x1.ca7d8p-3f,
};

/* log2(1 + x) = x P(x) on [-0.2929, 0.4143], within 1.1e-06 */
static constant float native_log2_p[] = {
    0x1.71548ep+0f, -0x1.71569p-1f, 0x1.ec294ep-2f, -0x1.6fff76p-2f, 0x1.2ece4ep-2f, -0x1.13c5cap-2f, 0x1.5f6062p-3f,
};

/* sinpi(x) = x P(x^2) on [0, 0.5], within 1.1e-06 */
static constant float native_sinpi_p[] = {
    0x1.921f98p+1f, -0x1.4ab57cp+2f, 0x1.4584ccp+1f, -0x1.1d26eep-1f,
};

/* cospi(x) = 1 + x^2 P(x^2) on [0, 0.5], within 5.4e-08 */
static constant float native_cospi_p[] = {
    -0x1.3bd3bp+2f, 0x1.03bd9cp+2f, -0x1.55026cp+0f, 0x1.c29bbep-3f,
};
// clang-format on
