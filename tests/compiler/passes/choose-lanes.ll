;--- rows
; Lanes lie along dimension 0 where that is contiguous.
; RUN: lanewise-opt --passes=arrange-work-items:choose-lanes %s | FileCheck %s
; CHECK: lanes along dimension 0
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
  %id = call i32 @lw_global_id.32(i32 0)
  %y = call i32 @lw_global_id.32(i32 1)
  %row = mul nsw i32 %y, %n
  %i = add nsw i32 %row, %id
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %x = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %x, ptr addrspace(1) %to
  ret void
}

;--- short-rows
; They lie along another if dimension 0 is too short to fill them.
; RUN: lanewise-opt --passes=arrange-work-items:choose-lanes --set=short-x %s | FileCheck %s
; CHECK: lanes along dimension 1
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %y = call i32 @lw_global_id.32(i32 1)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %y
  %x = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %y
  store i32 %x, ptr addrspace(1) %to
  ret void
}
