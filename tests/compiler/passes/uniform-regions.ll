;--- shared-store
; A region in which all work-items do the same runs once, and the next runs for each.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --local-size=64 %s | FileCheck %s
; CHECK: region 0 once 1x1x1; region 1 fast
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %shared) {
  store i32 1, ptr addrspace(3) %shared
  call void @lw_barrier()
  %id = call i32 @lw_local_id.32(i32 0)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to
  ret void
}
