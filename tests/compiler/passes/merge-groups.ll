;--- ids
; Four groups of 16 run as one row of up to 64.
; RUN: lanewise-opt --passes=arrange-work-items:merge-groups --local-size=16 --plan=16x4x1-g4 %s | FileCheck %s
; CHECK: [[MEMBER:%.*]] = lshr i64 {{.*}}, 4
; CHECK: add i64 {{.*}}, [[MEMBER]]
; CHECK: and i64 {{.*}}, 15
define spir_kernel void @k(ptr addrspace(1) %x) {
  %group = call i32 @lw_group_id.32(i32 0)
  %id = call i32 @lw_local_id.32(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %x, i32 %group
  store i32 %id, ptr addrspace(1) %at
  ret void
}

;--- wide
; Groups that fill a pack stay alone.
; RUN: lanewise-opt --passes=arrange-work-items:merge-groups --local-size=64 --plan=16x4x1-g4 %s | FileCheck %s
; CHECK-NOT: lshr
define spir_kernel void @k(ptr addrspace(1) %x) {
  %group = call i32 @lw_group_id.32(i32 0)
  store i32 %group, ptr addrspace(1) %x
  ret void
}
