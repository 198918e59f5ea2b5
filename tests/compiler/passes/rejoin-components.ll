;--- alike
; Both components get the same operation.
; RUN: lanewise-opt --passes=arrange-work-items:scalarize --local-size=8 --plan=8x1x1-v %s | FileCheck %s
; CHECK: optimizations:{{.*}} rejoin-components
; CHECK: @llvm.fma.v2f32(<2 x float> %v, {{.*}}, <2 x float> <float 1.0
define spir_kernel void @k(ptr addrspace(1) %x, float %c) {
  %id = call i32 @lw_global_id.32(i32 0)
  %at = getelementptr <2 x float>, ptr addrspace(1) %x, i32 %id
  %v = load <2 x float>, ptr addrspace(1) %at
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %aa = call float @llvm.fma.f32(float %a, float %c, float 1.0)
  %bb = call float @llvm.fma.f32(float %b, float %c, float 2.0)
  %half = insertelement <2 x float> poison, float %aa, i32 0
  %whole = insertelement <2 x float> %half, float %bb, i32 1
  store <2 x float> %whole, ptr addrspace(1) %at
  ret void
}

;--- crossed
; The second does not come from its own place.
; RUN: lanewise-opt --passes=arrange-work-items:scalarize --local-size=8 --plan=8x1x1-v %s | FileCheck %s
; CHECK-NOT: rejoin-components
define spir_kernel void @k(ptr addrspace(1) %x, float %c) {
  %id = call i32 @lw_global_id.32(i32 0)
  %at = getelementptr <2 x float>, ptr addrspace(1) %x, i32 %id
  %v = load <2 x float>, ptr addrspace(1) %at
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %aa = call float @llvm.fma.f32(float %a, float %c, float 1.0)
  %bb = call float @llvm.fma.f32(float %c, float %c, float 2.0)
  %half = insertelement <2 x float> poison, float %aa, i32 0
  %whole = insertelement <2 x float> %half, float %bb, i32 1
  store <2 x float> %whole, ptr addrspace(1) %at
  ret void
}
