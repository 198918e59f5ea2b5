;--- bound
; The argument becomes a constant, and the other stays.
; RUN: lanewise-opt --passes=bind-values --bind=1=3 %s | FileCheck %s
; CHECK: mul i32 3, %b
; In a kernel that flushes subnormal numbers it does not.
; RUN: lanewise-opt --passes=bind-values --bind=1=3 --set=flushes %s | FileCheck %s --check-prefix=FLUSHES
; FLUSHES: mul i32 %a, %b
define spir_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %x = mul i32 %a, %b
  store i32 %x, ptr addrspace(1) %out
  ret void
}
