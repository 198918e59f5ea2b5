;--- clamp
; Where no guess is made, a test at run time chooses between a vector and a gather.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 --disable=speculate %s | FileCheck %s
; CHECK: load <8 x float>, ptr addrspace(1)
; CHECK: load float, ptr addrspace(1)
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
  %id = call i32 @lw_local_id.32(i32 0)
  %i = call i32 @llvm.smin.i32(i32 %id, i32 %n)
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %x, ptr addrspace(1) %to
  ret void
}

;--- from-memory
; An index from memory is not worth a test.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK-NOT: load <8 x float>, ptr addrspace(1)
; CHECK: load float, ptr addrspace(1)
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_local_id.32(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %i = load i32, ptr addrspace(1) %at
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %x, ptr addrspace(1) %to
  ret void
}

;--- increment
; An argument that multiplies the id may well be 1.
; RUN: lanewise-opt --passes=arrange-work-items:widen --plan=8x1x1 %s | FileCheck %s
; CHECK: optimizations:{{.*}} test-strides
; CHECK: store <8 x i32>
define spir_kernel void @k(ptr addrspace(1) %out, i32 %increment) {
  %id = call i32 @lw_global_id.32(i32 0)
  %index = mul i32 %id, %increment
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %id, ptr addrspace(1) %at
  ret void
}
