;--- small
; A small function is inlined.
; RUN: lanewise-opt --passes=inline-calls %s | FileCheck %s
; CHECK: define {{.*}} @k(
; CHECK-NOT: call
; CHECK: store i32 1, ptr addrspace(1) %out
define internal void @set(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %out) {
  call void @set(ptr addrspace(1) %out)
  ret void
}

;--- primitive
; A primitive stays a call.
; RUN: lanewise-opt --passes=inline-calls %s | FileCheck %s
; CHECK: call void @lw_barrier
define spir_kernel void @k() {
  call void @lw_barrier()
  ret void
}
