;--- own-sum
; The sum is the global id.
; RUN: lanewise-opt --local-size=64 --passes=join-ids %s | FileCheck %s --implicit-check-not="= call i32 @lw_group_id"
; CHECK: = call {{.*}} @lw_global_id
define spir_kernel void @k(ptr addrspace(1) %out) {
  %group = call i32 @lw_group_id.32(i32 0)
  %local = call i32 @lw_local_id.32(i32 0)
  %first = shl i32 %group, 6
  %id = add i32 %first, %local
  store i32 %id, ptr addrspace(1) %out
  ret void
}

;--- other-size
; With a factor other than the group's size it is not.
; RUN: lanewise-opt --local-size=32 --passes=join-ids %s | FileCheck %s --implicit-check-not=lw_global_id
; CHECK: = call i32 @lw_group_id
define spir_kernel void @k(ptr addrspace(1) %out) {
  %group = call i32 @lw_group_id.32(i32 0)
  %local = call i32 @lw_local_id.32(i32 0)
  %first = shl i32 %group, 6
  %id = add i32 %first, %local
  store i32 %id, ptr addrspace(1) %out
  ret void
}

;--- scaled
; Both ids are scaled alike, and another term stands between them.
; RUN: lanewise-opt --local-size=64 --passes=join-ids %s | FileCheck %s --implicit-check-not="= call i32 @lw_group_id"
; CHECK: = call {{.*}} @lw_global_id
define spir_kernel void @k(ptr addrspace(1) %out, i32 %start) {
  %group = call i32 @lw_group_id.32(i32 0)
  %local = call i32 @lw_local_id.32(i32 0)
  %block = shl i32 %group, 8
  %first = add i32 %block, %start
  %own = shl i32 %local, 2
  %id = add i32 %first, %own
  store i32 %id, ptr addrspace(1) %out
  ret void
}
