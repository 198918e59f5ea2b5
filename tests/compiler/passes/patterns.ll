;--- butterfly
; Lanes at constant distances are a vector and a shuffle.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 --disable=test-strides,speculate %s | FileCheck %s
; CHECK: 0 gathers
; CHECK: load <{{[0-9]+}} x {{float|i32}}>, ptr addrspace(1)
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_local_id.32(i32 0)
  %i = xor i32 %id, 1
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %x, ptr addrspace(1) %to
  ret void
}

;--- unknown-distance
; Unknown distances are a gather.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 --disable=test-strides,speculate %s | FileCheck %s
; CHECK: 1 gathers
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
  %id = call i32 @lw_local_id.32(i32 0)
  %i = or i32 %id, %n
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %x, ptr addrspace(1) %to
  ret void
}

;--- butterfly
; With a partner that is an argument, a vector of aligned ids is still one load. Below AVX2 nothing can permute it.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=64 %s | FileCheck %s
; CHECK: ; kernel k:{{.*}} 0 gathers
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=64 --variant=sse2 --disable=speculate,test-strides %s | FileCheck %s --check-prefix=SSE
; SSE: ; kernel k:{{.*}} 1 gathers
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=64 --disable=speculate,test-strides %s | FileCheck %s
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %partner) {
  %id = call i32 @lw_local_id.32(i32 0)
  %other = xor i32 %id, %partner
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %other
  %x = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %x, ptr addrspace(1) %to
  ret void
}
