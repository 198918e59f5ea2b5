;--- two-arrays
; Each array is read by a load of its own, unless data decides the index too.
; RUN: lanewise-opt --passes=arrange-work-items,scalarize,split-choices %s | FileCheck %s
; CHECK: getelementptr float, ptr addrspace(1) %a, i64 %wide
; CHECK: getelementptr float, ptr addrspace(1) %b, i64 %wide
; CHECK: phi float
; CHECK-NOT: phi
; CHECK: load float, ptr addrspace(1) %anywhere
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %picks, ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %id = call i32 @lw_global_id.32(i32 0)
  %wide = zext i32 %id to i64
  %at = getelementptr i64, ptr addrspace(1) %picks, i64 %wide
  %pick = load i64, ptr addrspace(1) %at
  %is_a = icmp ult i64 %pick, 9
  %array = select i1 %is_a, ptr addrspace(1) %a, ptr addrspace(1) %b
  %own = getelementptr float, ptr addrspace(1) %array, i64 %wide
  %x = load float, ptr addrspace(1) %own
  %anywhere = getelementptr float, ptr addrspace(1) %array, i64 %pick
  %y = load float, ptr addrspace(1) %anywhere
  %sum = fadd float %x, %y
  %to = getelementptr float, ptr addrspace(1) %out, i64 %wide
  store float %sum, ptr addrspace(1) %to
  ret void
}
