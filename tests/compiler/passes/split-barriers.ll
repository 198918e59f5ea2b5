;--- barrier
; Each stretch between barriers becomes a function.
; RUN: lanewise-opt --passes=arrange-work-items,split-barriers --local-size=64 %s | FileCheck %s
; CHECK: define {{.*}} @lw.region
; CHECK: store i32 1,
; CHECK-NOT: store
; CHECK: define {{.*}} @lw.region
; CHECK: store i32 2,
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  call void @lw_barrier()
  store i32 2, ptr addrspace(1) %out
  ret void
}

;--- none
; A kernel without barriers is its own region.
; RUN: lanewise-opt --passes=arrange-work-items,split-barriers --local-size=64 %s | FileCheck %s
; CHECK-NOT: @lw.region
; CHECK: ret void
; CHECK-NOT: @lw.region
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
