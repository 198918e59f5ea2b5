;--- x86
; The module becomes an x86-64 one, with only the functions that the kernel reaches.
; RUN: lanewise-opt --passes=retarget %s | FileCheck %s
; CHECK: target triple = "x86_64
; CHECK-NOT: @unused
; CHECK: define internal void @used
; CHECK-NOT: @unused
target triple = "spir64"
define spir_func void @used() {
  ret void
}
define spir_func void @unused() {
  ret void
}
define spir_kernel void @k() {
  call spir_func void @used()
  ret void
}

;--- declaration
; A declaration stays external.
; RUN: lanewise-opt --passes=retarget %s | FileCheck %s
; CHECK: declare void @lw_barrier
define spir_kernel void @k() {
  call void @lw_barrier()
  ret void
}
