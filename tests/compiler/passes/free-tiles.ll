;--- local-id
; Without cooperation the groups do not matter, and a local id comes from the global one.
; RUN: lanewise-opt --passes=arrange-work-items --local-size=2 %s | FileCheck %s
; CHECK: call i32 @lw_global_id
; CHECK: urem
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_local_id.32(i32 0)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to
  ret void
}

;--- barrier
; A barrier needs its group.
; RUN: lanewise-opt --passes=arrange-work-items --local-size=2 %s | FileCheck %s
; CHECK-NOT: @lw_global_id
; CHECK: call i32 @lw_local_id
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_local_id.32(i32 0)
  call void @lw_barrier()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to
  ret void
}
