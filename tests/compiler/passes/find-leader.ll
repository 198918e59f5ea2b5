;--- clears-a-sum
; Work-item 0 clears what all add to.
; RUN: lanewise-opt --passes=bind-launch,find-leader %s | FileCheck %s
; CHECK: the first tile ends before another begins
define spir_kernel void @k(ptr addrspace(1) %sum) {
entry:
  %id = call i64 @lw_global_id(i32 0)
  %first = icmp eq i64 %id, 0
  br i1 %first, label %clear, label %add
clear:
  store i32 0, ptr addrspace(1) %sum
  br label %add
add:
  %old = atomicrmw add ptr addrspace(1) %sum, i32 1 monotonic
  ret void
}

;--- reads-nothing
; A store that nobody reads holds no other tile up.
; RUN: lanewise-opt --passes=bind-launch,find-leader %s | FileCheck %s
; CHECK: kernel k:
; CHECK-NOT: the first tile
define spir_kernel void @k(ptr addrspace(1) %size, ptr addrspace(1) %sum) {
entry:
  %id = call i64 @lw_global_id(i32 0)
  %first = icmp eq i64 %id, 0
  br i1 %first, label %note, label %add
note:
  store i32 0, ptr addrspace(1) %size
  br label %add
add:
  %old = atomicrmw add ptr addrspace(1) %sum, i32 1 monotonic
  ret void
}
