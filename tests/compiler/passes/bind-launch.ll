;--- local-size
; The local size is a constant if it is known.
; RUN: lanewise-opt --passes=bind-launch --local-size=64 %s | FileCheck %s
; CHECK: store i64 64,
; RUN: lanewise-opt --passes=bind-launch %s | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: call {{.*}} @lw_local_size
define spir_kernel void @k(ptr addrspace(1) %out) {
  %size = call i64 @lw_local_size(i32 0)
  store i64 %size, ptr addrspace(1) %out
  ret void
}

;--- id
; Ids have 32 bits in a small range.
; RUN: lanewise-opt --passes=bind-launch %s | FileCheck %s
; CHECK: call i32 @lw_global_id
; RUN: lanewise-opt --passes=bind-launch --clear=small-range %s | FileCheck %s --check-prefix=LARGE
; LARGE: call i64 @lw_global_id
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i64 @lw_global_id(i32 0)
  store i64 %id, ptr addrspace(1) %out
  ret void
}

;--- barrier
; A work-item that is alone in its group waits for nobody.
; RUN: lanewise-opt --passes=bind-launch --local-size=1 %s | FileCheck %s
; CHECK-NOT: call
; CHECK: ret void
; RUN: lanewise-opt --passes=bind-launch --local-size=64 %s | FileCheck %s --check-prefix=GROUP
; GROUP: @lw_barrier()
define spir_kernel void @k() {
  call void @lw_barrier()
  ret void
}
