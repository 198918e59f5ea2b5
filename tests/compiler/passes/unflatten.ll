;--- row-and-column
; The remainder becomes dimension 0, and the quotient dimension 1.
; RUN: lanewise-opt --passes=unflatten --plan=8x1x1-u %s | FileCheck %s --implicit-check-not=udiv --implicit-check-not=urem
; CHECK: optimizations:{{.*}} unflatten
; CHECK-DAG: call {{.*}} @lw_global_id.32(i32 0)
; CHECK-DAG: call {{.*}} @lw_global_id.32(i32 1)
define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %n) {
  %id = call i32 @lw_global_id.32(i32 0)
  %x = urem i32 %id, %n
  %y = udiv i32 %id, %n
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %y, ptr addrspace(1) %at
  ret void
}

;--- loaded-divisor
; The rows are cut before any work-item runs, so their length cannot come from memory.
; RUN: lanewise-opt --passes=unflatten --plan=8x1x1-u %s | FileCheck %s
; CHECK-NOT: unflatten
; CHECK: udiv
define spir_kernel void @k(ptr addrspace(1) noalias %out) {
  %id = call i32 @lw_global_id.32(i32 0)
  %n = load i32, ptr addrspace(1) %out
  %y = udiv i32 %id, %n
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %y, ptr addrspace(1) %at
  ret void
}

;--- three-dimensions
; No dimension is free for the rows.
; RUN: lanewise-opt --passes=unflatten --plan=8x1x1-u %s | FileCheck %s
; CHECK-NOT: unflatten
; CHECK: udiv
define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %n) {
  %id = call i32 @lw_global_id.32(i32 0)
  %z = call i32 @lw_global_id.32(i32 2)
  %y = udiv i32 %id, %n
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %z
  store i32 %y, ptr addrspace(1) %at
  ret void
}

;--- vector-argument
; The length of the rows may be a component.
; RUN: lanewise-opt --passes=unflatten --plan=8x1x1-u %s | FileCheck %s --implicit-check-not=udiv
; CHECK: optimizations:{{.*}} unflatten
define spir_kernel void @k(ptr addrspace(1) noalias %out, <2 x i32> %size) {
  %id = call i32 @lw_global_id.32(i32 0)
  %n = extractelement <2 x i32> %size, i64 1
  %y = udiv i32 %id, %n
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %y, ptr addrspace(1) %at
  ret void
}
