;--- division
; A divisor of 0 or -1 never reaches the instruction.
; RUN: lanewise-opt --passes=define-values %s | FileCheck %s
; CHECK: [[SAFE:%.*]] = select i1 {{.*}}, i32 1, i32 %d
; CHECK: sdiv i32 %n, [[SAFE]]
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n, i32 %d) {
  %q = sdiv i32 %n, %d
  store i32 %q, ptr addrspace(1) %out
  ret void
}

;--- harmless-division
; A constant divisor needs no guard.
; RUN: lanewise-opt --passes=define-values %s | FileCheck %s
; CHECK-NOT: select
; CHECK: sdiv i32 %n, 7
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %q = sdiv i32 %n, 7
  store i32 %q, ptr addrspace(1) %out
  ret void
}

;--- overflow
; Signed sums wrap.
; RUN: lanewise-opt --passes=define-values %s | FileCheck %s
; CHECK: add i32 %n, 1
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %sum = add nsw i32 %n, 1
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

;--- conversion
; A float that does not fit gives some value, and not poison.
; RUN: lanewise-opt --passes=define-values %s | FileCheck %s
; CHECK: [[INT:%.*]] = fptosi
; CHECK: freeze i32 [[INT]]
define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %n = fptosi float %x to i32
  store i32 %n, ptr addrspace(1) %out
  ret void
}
