;--- id
; The kernel asks for the id, and hands it down through a function that does not use it.
; RUN: lanewise-opt --passes=pass-context %s | FileCheck %s
; CHECK-DAG: [[ID:%.*]] = call i32 @lw_global_id.32(i32 1)
; CHECK-DAG: call void @outer(ptr addrspace(1) %out, i32 [[ID]])
; CHECK-DAG: define {{.*}} @outer(ptr addrspace(1) %{{.*}}, i32 [[PASSED:%.*]])
; CHECK-DAG: call void @inner(ptr addrspace(1) %{{.*}}, i32 [[PASSED]])
; CHECK-DAG: define {{.*}} @inner(ptr addrspace(1) %{{.*}}, i32 [[GOT:%.*]])
; CHECK-DAG: store i32 [[GOT]],
define internal void @inner(ptr addrspace(1) %p) {
  %id = call i32 @lw_global_id.32(i32 1)
  store i32 %id, ptr addrspace(1) %p
  ret void
}
define internal void @outer(ptr addrspace(1) %p) {
  call void @inner(ptr addrspace(1) %p)
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %out) {
  call void @outer(ptr addrspace(1) %out)
  ret void
}

;--- local-variable
; Only the kernel knows where a local variable lies.
; RUN: lanewise-opt --passes=pass-context %s | FileCheck %s
; CHECK-DAG: call void @set(ptr addrspace(3) @tile)
; CHECK-DAG: store i32 1, ptr addrspace(3) %
@tile = internal addrspace(3) global i32 undef
define internal void @set() {
  store i32 1, ptr addrspace(3) @tile
  ret void
}
define spir_kernel void @k() {
  call void @set()
  ret void
}

;--- no-needs
; A function that asks for nothing gets nothing.
; RUN: lanewise-opt --passes=pass-context %s | FileCheck %s
; CHECK: call void @set(i32 %id, ptr addrspace(1) %out)
define internal void @set(i32 %x, ptr addrspace(1) %p) {
  store i32 %x, ptr addrspace(1) %p
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_global_id.32(i32 0)
  call void @set(i32 %id, ptr addrspace(1) %out)
  ret void
}
