;--- from-id
; What follows cheaply from an id is computed again after the barrier.
; RUN: lanewise-opt --passes=arrange-work-items,split-barriers --local-size=64 %s | FileCheck %s
; CHECK: define {{.*}} @lw.region
; CHECK: define {{.*}} @lw.region
; CHECK: mul i32 {{.*}}, 3
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_local_id.32(i32 0)
  %x = mul i32 %id, 3
  call void @lw_barrier()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %x, ptr addrspace(1) %to
  ret void
}

;--- from-memory
; What was loaded is saved, since memory may have changed.
; RUN: lanewise-opt --passes=arrange-work-items,split-barriers --local-size=64 %s | FileCheck %s
; CHECK: define {{.*}} @lw.region
; CHECK: define {{.*}} @lw.region
; CHECK-NOT: load i32, ptr addrspace(1)
; CHECK: load i32, ptr %
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @lw_local_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  call void @lw_barrier()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %x, ptr addrspace(1) %to
  ret void
}
