/* Written by scripts/fit-math. The constant term comes first. */
#pragma once

// clang-format off

/* exp(x) = 1 + x P(x) on [-0.3466, 0.3466], within 1.7e-16 */
static constant double exp_p[] = {
    0x1.0000000000012p+0, 0x1.ffffffffffddcp-2, 0x1.555555554d71fp-3, 0x1.55555555a27f4p-5, 0x1.1111112ab09c7p-7,
    0x1.6c16c09085b22p-10, 0x1.a019809bfcd91p-13, 0x1.a01bdec7bf9bdp-16, 0x1.72f43befbda6p-19, 0x1.26cb6b4bb131dp-22,
};

/* exp2(x) = 1 + x P(x) on [-0.5001, 0.5001], within 1.7e-16 */
static constant double exp2_p[] = {
    0x1.62e42fefa3a08p-1, 0x1.ebfbdff82c37cp-3, 0x1.c6b08d703f8f4p-5, 0x1.3b2ab6fbeca54p-7, 0x1.5d87fe996b95bp-10,
    0x1.43091234541f5p-13, 0x1.ffcb5db8a12dp-17, 0x1.62c1bbcad0be6p-20, 0x1.b66dc3c4bc8e9p-24, 0x1.e2fdca1d8445ap-28,
};

/* exp10(x) = 1 + x P(x) on [-0.1505, 0.1505], within 1.6e-16 */
static constant double exp10_p[] = {
    0x1.26bb1bbb5552ap+1, 0x1.53524c73ce8f9p+1, 0x1.0470591ddccb1p+1, 0x1.2bd760a01e12cp+0, 0x1.1429ffebb3e94p-1,
    0x1.a7ed6f821ead6p-3, 0x1.16e4895b018d3p-4, 0x1.411824a614ce4p-6, 0x1.498ead2b181d4p-8, 0x1.2d80dda969bfbp-10,
};

/* exp2(x) = 1 + x P(x) on [-0.5001, 0.5001], within 3.1e-18 */
static constant double pow_exp2_p[] = {
    0x1.62e42fefa39fp-1, 0x1.ebfbdff82c59dp-3, 0x1.c6b08d7049d89p-5, 0x1.3b2ab6fba12c8p-7, 0x1.5d87fe792182bp-10,
    0x1.4309130b9e493p-13, 0x1.ffcbfa6823a94p-17, 0x1.62bfcf0760c0bp-20, 0x1.b528aae3d01c8p-24, 0x1.e60f8975b73e6p-28,
    0x1.e4c7e26285167p-32,
};

/* expm1(x) = x + x^2 P(x) on [-0.3467, 0.3467], within 1.9e-17 */
static constant double expm1_p[] = {
    0x1.0000000000005p-1, 0x1.555555555554ep-3, 0x1.555555555225bp-5, 0x1.111111111513bp-7, 0x1.6c16c17ecfab7p-10,
    0x1.a01a0185f7fc4p-13, 0x1.a019a7b473d46p-16, 0x1.71de68cda5697p-19, 0x1.28a1918e03ebp-22, 0x1.ae95a2828be24p-26,
};

/* sinh(x) = x + x^3 P(x^2) on [0, 0.3467], within 2.7e-19 */
static constant double sinh_p[] = {
    0x1.5555555555559p-3, 0x1.111111110f62fp-7, 0x1.a01a01b01d912p-13, 0x1.71ddf7b735d96p-19, 0x1.af5fe763d395ep-26,
};

/* cosh(x) = 1 + x^2 P(x^2) on [0, 0.3467], within 3.4e-18 */
static constant double cosh_p[] = {
    0x1.000000000000bp-1, 0x1.555555555024bp-5, 0x1.6c16c18546241p-10, 0x1.a0199775eee93p-16, 0x1.28af9144ac453p-22,
};

/* 2 atanh(x) = 2 x + x^3 P(x^2) on [0, 0.1716], within 1.2e-18 */
static constant double log_p[] = {
    0x1.5555555555592p-1, 0x1.999999997ff2fp-2, 0x1.24924941e02d3p-2, 0x1.c71c5214d342bp-3, 0x1.74663cf214c64p-3,
    0x1.39a1e4c3f5368p-3, 0x1.2f04080b72042p-3,
};

/* 2 atanh(x) / log(2) = 2 x / log(2) + x^3 P(x^2) on [0, 0.1716], within 1.2e-18 */
static constant double pow_log2_p[] = {
    0x1.ec709dc3a0455p-1, 0x1.2776c50ee73e5p-1, 0x1.a61762d1f60f2p-2, 0x1.484afcfa14ed4p-2, 0x1.0ca11dd85a4bfp-2,
    0x1.c479d09b21af7p-3, 0x1.b528f13e08bd7p-3,
};

/* sin(x) = x + x^3 P(x^2) on [0, 1.571], within 3.7e-19 */
static constant double sin_p[] = {
    -0x1.5555555555555p-3, 0x1.11111111110c6p-7, -0x1.a01a01a014abfp-13, 0x1.71de3a528af3dp-19, -0x1.ae6454c98943ap-26,
    0x1.6123ca1c9e3d3p-33, -0x1.ae42b957c4e6p-41, 0x1.881c871425613p-49,
};

/* sin(x) = x + x^3 P(x^2) on [0, 0.786], within 3.8e-18 */
static constant double quadrant_sin_p[] = {
    -0x1.5555555555548p-3, 0x1.111111110f74p-7, -0x1.a01a019bec8e3p-13, 0x1.71de35591c419p-19, -0x1.ae5e4f3b5ad76p-26,
    0x1.5d8c9196c4e22p-33,
};

/* cos(x) = 1 + x^2 P(x^2) on [0, 0.786], within 6.2e-17 */
static constant double quadrant_cos_p[] = {
    -0x1.fffffffffff95p-2, 0x1.555555554efa3p-5, -0x1.6c16c163faaccp-10, 0x1.a019f80f0985dp-16, -0x1.27df40b718a0dp-22,
    0x1.1b8a0e788b2eep-29,
};

/* tan(x) = x P(x^2) / Q(x^2) on [0, 0.807], within 3.1e-17 */
static constant double tan_p[] = {
    0x1.p+0, -0x1.06bb40c0e67ebp-3, 0x1.6fd399d9fb2b1p-9, -0x1.f6763e655fec5p-18,
};
static constant double tan_q[] = {
    0x1.p+0, -0x1.d8b2f5b5c8919p-2, 0x1.7e81b3d189c41p-6, -0x1.b542a250064f4p-13,
};

/* atan(x) = x + x^3 P(x^2) on [0, 1], within 2.8e-17 */
static constant double atan_p[] = {
    -0x1.555555555544ap-2, 0x1.9999999983edbp-3, -0x1.2492491f9afbep-3, 0x1.c71c709ca0ad7p-4, -0x1.745d02194d0c2p-4,
    0x1.3b12b1ec6f161p-4, -0x1.110895aae7baep-4, 0x1.e177c7bea8646p-5, -0x1.ad3179d52780dp-5, 0x1.7ee0226c32648p-5,
    -0x1.4f3c2c46b513fp-5, 0x1.1705bbfe590aap-5, -0x1.a6fa297464c45p-6, 0x1.15fd91eb8b458p-6, -0x1.2cae63410892p-7,
    0x1.f8c7b2e6b9545p-9, -0x1.30ab0232a2744p-10, 0x1.d2cbbc2938564p-13, -0x1.5316a154bf73bp-16,
};

/* asin(x) = x + x^3 P(x^2) on [0, 0.5], within 1.5e-17 */
static constant double asin_p[] = {
    0x1.555555555539p-3, 0x1.333333336e81p-4, 0x1.6db6db427a4a6p-5, 0x1.f1c72c38fa528p-6, 0x1.6e89f4406710ep-6,
    0x1.1c6be19f3a05p-6, 0x1.c6fdc26500c08p-7, 0x1.8ec2f70c34af3p-7, 0x1.abcf92a02711fp-8, 0x1.3ff48209d19a7p-6,
    -0x1.09d2e6f7e60efp-6, 0x1.056d55520194dp-5,
};

/* acos(x) = sqrt(1 - x) P(x) on [0, 1], within 3.9e-17 */
static constant double acos_p[] = {
    0x1.921fb54442d18p+0, -0x1.b7812aeef4918p-3, 0x1.6cbe3f9975481p-4, -0x1.a01840a1d0ef1p-5, 0x1.13eac69707157p-5,
    -0x1.8f594c96439fdp-6, 0x1.31ed02d2475e1p-6, -0x1.e7c84a1bd2e6dp-7, 0x1.904a58447195fp-7, -0x1.4f0cb34e8d0b7p-7,
    0x1.1a95803a855c5p-7, -0x1.d67676fb04ccfp-8, 0x1.760dacb4d0b2fp-8, -0x1.0ffa9324f85bp-8, 0x1.5844396cd22cfp-9,
    -0x1.67d311a8f1dcep-10, 0x1.24c4073d9b02p-11, -0x1.5780ab7117b94p-13, 0x1.0064ce29f309cp-15, -0x1.6bb6a21f36eabp-19,
};

/* erf(x) = x P(x^2) / Q(x^2) on [0, 5.9], within 4.1e-16 */
static constant double erf_p[] = {
    0x1.20dd750429b6bp+0, 0x1.0449336264db5p-2, 0x1.27aa01cb91c21p-4, 0x1.1ed603bb8131bp-7, 0x1.0cf73de027d89p-10,
    0x1.48013d502c32cp-14, 0x1.53eef8848718ap-18, 0x1.075bc36c662p-22, 0x1.353a8942c926cp-27, 0x1.0b07e36653e75p-32,
    0x1.c51b69d8cafc1p-39, 0x1.43c70169b6715p-47,
};
static constant double erf_q[] = {
    0x1.p+0, 0x1.1e00bc270370cp-1, 0x1.338cc63ec0dcbp-3, 0x1.a61eb8dcd70b9p-6, 0x1.9cf506fa492c1p-9,
    0x1.3025aff20c8fbp-12, 0x1.5a85a03299049p-16, 0x1.33b8b66a8185p-20, 0x1.a4e36314dcfe9p-25, 0x1.a8179b39ccfefp-30,
    0x1.1b10dc00440dcp-35, 0x1.eea3030eb326bp-43, 0x1.7df5836673c19p-53,
};

/* erfc(x) = exp(-x^2) P(x) / Q(x) on [0, 27.3], within 7.3e-17 */
static constant double erfc_p[] = {
    0x1.p+0, 0x1.18593d81cb231p+1, 0x1.2fc485c32d8a2p+1, 0x1.a2375527b6289p+0, 0x1.8f2ccaaa017ep-1,
    0x1.10cc442f12a7cp-2, 0x1.0aefd401d258dp-4, 0x1.69ddd275cb756p-7, 0x1.36adf0d878ec9p-10, 0x1.052447cde95cap-14,
};
static constant double erfc_q[] = {
    0x1.p+0, 0x1.a8c7f803dffd3p+1, 0x1.478a79c978eb8p+2, 0x1.35e5e3636a063p+2, 0x1.8f9e9cd017adap+1,
    0x1.7046afcea3259p+0, 0x1.ed7ca98f04337p-2, 0x1.dd6f6e7eed9abp-4, 0x1.41999027cb207p-6, 0x1.13551eace05a9p-9,
    0x1.cedc94fd3c9f4p-14,
};

/* (1 - x)^(-1/2) = 1 + x P(x) on [-0.00074, 0.00074], within 3.4e-18 */
static constant double rsqrt_p[] = {
    0x1.ffffffffffe61p-2, 0x1.7fffffffffdeep-2, 0x1.40000b4d1312ep-2, 0x1.18000b933d2fep-2,
};

/* (1 - x)^(-1/3) = P(x) on [-0.104, 0.104], within 2.1e-10 */
static constant double cbrt_p[] = {
    0x1.ffffffffe3dddp-1, 0x1.5555564855c8cp-2, 0x1.c71c76604a73ap-3, 0x1.61f434808dfa3p-3, 0x1.26f2f6187a946p-3,
    0x1.039644fd1c94cp-3, 0x1.cf0893d0b0cedp-4,
};
// clang-format on
