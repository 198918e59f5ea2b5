;--- transpose
; What four rows load for one lane lies side by side.
; RUN: lanewise-opt --passes=arrange-work-items:widen --plan=8x1x4 %s | FileCheck %s
; CHECK: optimizations:{{.*}} transpose-rows
; CHECK: load <4 x {{float|i32}}>, ptr addrspace(1)
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
  %x = call i32 @lw_global_id.32(i32 0)
  %y = call i32 @lw_global_id.32(i32 1)
  %row = mul i32 %y, %n
  %column = mul i32 %x, %n
  %target = add i32 %row, %x
  %source = add i32 %column, %y
  %from = getelementptr float, ptr addrspace(1) %in, i32 %source
  %to = getelementptr float, ptr addrspace(1) %out, i32 %target
  %value = load float, ptr addrspace(1) %from
  store float %value, ptr addrspace(1) %to
  ret void
}
