;--- many-products
; With 30 products live, the sum begins before the last is made. 32 registers hold them all.
; RUN: lanewise-opt --passes=arrange-work-items,split-barriers,reduce-pressure %s | FileCheck %s
; CHECK: %s0 =
; CHECK: %a29 =
; RUN: lanewise-opt --passes=arrange-work-items,split-barriers,reduce-pressure --variant=avx512 %s | FileCheck %s --check-prefix=ROOMY
; ROOMY: %a29 =
; ROOMY: %s0 =
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_global_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %a0 = mul i32 %x, 3
  %a1 = mul i32 %x, 4
  %a2 = mul i32 %x, 5
  %a3 = mul i32 %x, 6
  %a4 = mul i32 %x, 7
  %a5 = mul i32 %x, 8
  %a6 = mul i32 %x, 9
  %a7 = mul i32 %x, 10
  %a8 = mul i32 %x, 11
  %a9 = mul i32 %x, 12
  %a10 = mul i32 %x, 13
  %a11 = mul i32 %x, 14
  %a12 = mul i32 %x, 15
  %a13 = mul i32 %x, 16
  %a14 = mul i32 %x, 17
  %a15 = mul i32 %x, 18
  %a16 = mul i32 %x, 19
  %a17 = mul i32 %x, 20
  %a18 = mul i32 %x, 21
  %a19 = mul i32 %x, 22
  %a20 = mul i32 %x, 23
  %a21 = mul i32 %x, 24
  %a22 = mul i32 %x, 25
  %a23 = mul i32 %x, 26
  %a24 = mul i32 %x, 27
  %a25 = mul i32 %x, 28
  %a26 = mul i32 %x, 29
  %a27 = mul i32 %x, 30
  %a28 = mul i32 %x, 31
  %a29 = mul i32 %x, 32
  %s0 = xor i32 %x, %a0
  %s1 = xor i32 %s0, %a1
  %s2 = xor i32 %s1, %a2
  %s3 = xor i32 %s2, %a3
  %s4 = xor i32 %s3, %a4
  %s5 = xor i32 %s4, %a5
  %s6 = xor i32 %s5, %a6
  %s7 = xor i32 %s6, %a7
  %s8 = xor i32 %s7, %a8
  %s9 = xor i32 %s8, %a9
  %s10 = xor i32 %s9, %a10
  %s11 = xor i32 %s10, %a11
  %s12 = xor i32 %s11, %a12
  %s13 = xor i32 %s12, %a13
  %s14 = xor i32 %s13, %a14
  %s15 = xor i32 %s14, %a15
  %s16 = xor i32 %s15, %a16
  %s17 = xor i32 %s16, %a17
  %s18 = xor i32 %s17, %a18
  %s19 = xor i32 %s18, %a19
  %s20 = xor i32 %s19, %a20
  %s21 = xor i32 %s20, %a21
  %s22 = xor i32 %s21, %a22
  %s23 = xor i32 %s22, %a23
  %s24 = xor i32 %s23, %a24
  %s25 = xor i32 %s24, %a25
  %s26 = xor i32 %s25, %a26
  %s27 = xor i32 %s26, %a27
  %s28 = xor i32 %s27, %a28
  %s29 = xor i32 %s28, %a29
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %s29, ptr addrspace(1) %to
  ret void
}
