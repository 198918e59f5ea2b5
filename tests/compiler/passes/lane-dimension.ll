;--- columns
; Lanes follow the id that is contiguous, unless the range is one deep there.
; RUN: lanewise-opt --passes=arrange-work-items:choose-lanes %s | FileCheck %s
; CHECK: lanes along dimension 1
; RUN: lanewise-opt --passes=arrange-work-items:choose-lanes --set=short-y %s | FileCheck %s --check-prefix=FLAT
; FLAT: lanes along dimension 0
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
  %id = call i32 @lw_global_id.32(i32 0)
  %y = call i32 @lw_global_id.32(i32 1)
  %row = mul nsw i32 %id, %n
  %i = add nsw i32 %row, %y
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %x = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %x, ptr addrspace(1) %to
  ret void
}
