;--- short-rows
; Groups whose rows are too short for a vector run as one line, and others by their ids.
; RUN: lanewise-opt --passes=arrange-work-items --local-size=2,32 %s | FileCheck %s
; CHECK: call i32 @lw_local_linear_id
; RUN: lanewise-opt --passes=arrange-work-items --local-size=32,2 %s | FileCheck %s --check-prefix=LONG
; LONG-NOT: linear
; LONG: call i32 @lw_local_id
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_local_id.32(i32 0)
  call void @lw_barrier()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to
  ret void
}
