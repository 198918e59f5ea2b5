;--- kept-lock
; A call that holds an atomic stands between fences, so the load after it is made again.
; RUN: lanewise-opt --passes=order-accesses,separate-arguments,simplify,simplify-loops %s | FileCheck %s
; CHECK-LABEL: @k(
; CHECK: load i32, ptr addrspace(1) %total
; CHECK: call void @lock
; CHECK: load i32, ptr addrspace(1) %total
define internal void @lock(ptr addrspace(1) %l) {
  %old = atomicrmw xchg ptr addrspace(1) %l, i32 1 monotonic
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %l, ptr addrspace(1) %total, ptr addrspace(1) %out) {
  %before = load i32, ptr addrspace(1) %total
  call void @lock(ptr addrspace(1) %l)
  %after = load i32, ptr addrspace(1) %total
  %sum = add i32 %before, %after
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
