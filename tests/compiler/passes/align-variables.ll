;--- page
; A variable that is aligned to more than scratch memory gets room to find its place in.
; RUN: lanewise-opt --passes=align-variables %s | FileCheck %s
; CHECK: alloca [4112 x i8]
; CHECK: and i64 {{.*}}, 4095
; CHECK-NOT: align 4096
define spir_kernel void @k(ptr addrspace(1) %out) {
  %page = alloca [4 x i32], align 4096
  store ptr %page, ptr addrspace(1) %out
  ret void
}
