;--- swizzle
; The float2 of eight work-items are one vector, as they lie in memory.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 --plan=8x1x1-v %s | FileCheck %s
; CHECK: [[X:%.*]] = load <16 x float>, ptr addrspace(1)
; CHECK: shufflevector <16 x float> [[X]], {{.*}} <i32 1, i32 0, i32 3, i32 2,
; CHECK: fmul <16 x float>
; CHECK: store <16 x float>
define spir_kernel void @k(ptr addrspace(1) %x) {
  %id = call i32 @lw_global_id.32(i32 0)
  %at = getelementptr <2 x float>, ptr addrspace(1) %x, i32 %id
  %v = load <2 x float>, ptr addrspace(1) %at
  %swapped = shufflevector <2 x float> %v, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %product = fmul <2 x float> %v, %swapped
  store <2 x float> %product, ptr addrspace(1) %at
  ret void
}

;--- division
; Their components are divided together, by way of doubles.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 --plan=8x1x1-v %s | FileCheck %s
; CHECK: uitofp <16 x i32> {{.*}} to <16 x double>
define spir_kernel void @k(ptr addrspace(1) %x, <2 x i32> %by) {
  %id = call i32 @lw_global_id.32(i32 0)
  %at = getelementptr <2 x i32>, ptr addrspace(1) %x, i32 %id
  %v = load <2 x i32>, ptr addrspace(1) %at
  %quotient = udiv <2 x i32> %v, %by
  store <2 x i32> %quotient, ptr addrspace(1) %at
  ret void
}
