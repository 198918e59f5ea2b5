;--- quotient
; The code generator cannot see that the wide number is a quotient.
; RUN: lanewise-opt --passes=veil-wide-casts %s | FileCheck %s
; CHECK: [[VEILED:%.*]] = freeze i64 %q
; CHECK: zext i64 [[VEILED]] to i128
define spir_kernel void @k(ptr addrspace(1) %out, i64 %x) {
  %q = udiv i64 %x, 2147483647
  %wide = zext i64 %q to i128
  store i128 %wide, ptr addrspace(1) %out
  ret void
}
