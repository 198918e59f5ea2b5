;--- transposition
; Each lane writes a row of its own, and more than a vector of those would evict each other.
; RUN: lanewise-opt --plan=8x4x1 --passes=arrange-work-items:plan-packs %s | FileCheck %s
; CHECK: fast 8x1x1
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
  %x = call i32 @lw_global_id.32(i32 0)
  %y = call i32 @lw_global_id.32(i32 1)
  %row = mul i32 %y, %n
  %i = add i32 %row, %x
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %value = load i32, ptr addrspace(1) %from
  %column = mul i32 %x, %n
  %j = add i32 %column, %y
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %j
  store i32 %value, ptr addrspace(1) %to
  ret void
}
