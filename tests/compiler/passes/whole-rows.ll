;--- large
; A large kernel gets no general pack if the rows of the range have no ends.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --set=whole-rows %s | FileCheck %s
; CHECK: region 0 fast {{[0-9x]+}}; optimizations:{{.*}} whole-rows
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs %s | FileCheck %s --check-prefix=ANY
; ANY: region 0 fast {{[0-9x]+}} general
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_global_id.32(i32 0)
  %at = getelementptr <16 x i32>, ptr addrspace(1) %out, i32 %id
  %x0 = load <16 x i32>, ptr addrspace(1) %at
  %x1 = mul <16 x i32> %x0, %x0
  %x2 = mul <16 x i32> %x1, %x1
  %x3 = mul <16 x i32> %x2, %x2
  %x4 = mul <16 x i32> %x3, %x3
  %x5 = mul <16 x i32> %x4, %x4
  %x6 = mul <16 x i32> %x5, %x5
  %x7 = mul <16 x i32> %x6, %x6
  %x8 = mul <16 x i32> %x7, %x7
  %x9 = mul <16 x i32> %x8, %x8
  %x10 = mul <16 x i32> %x9, %x9
  %x11 = mul <16 x i32> %x10, %x10
  %x12 = mul <16 x i32> %x11, %x11
  store <16 x i32> %x12, ptr addrspace(1) %at
  ret void
}

;--- small
; A small one keeps it, and so serves any range.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --set=whole-rows %s | FileCheck %s
; CHECK: region 0 fast {{[0-9x]+}} general
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_global_id.32(i32 0)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to
  ret void
}
