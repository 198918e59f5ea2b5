;--- after-a-pause
; Lanes meet before the sub-group function that follows a pause, and not before one that comes first.
; RUN: lanewise-opt --passes=find-waits,arrange-work-items,place-meetings %s | FileCheck %s
; CHECK-NOT: call void @lw.meet
; CHECK: %before = call i64 @lw_ballot
; CHECK: call void @lw.pause
; CHECK: call void @lw.meet
; CHECK-NEXT: %after = call i64 @lw_ballot
define spir_kernel void @k(ptr addrspace(1) %lock) {
entry:
  %before = call i64 @lw_ballot(i32 1)
  br label %spin
spin:
  %seen = atomicrmw xchg ptr addrspace(1) %lock, i32 1 monotonic
  %taken = icmp ne i32 %seen, 0
  br i1 %taken, label %spin, label %done
done:
  %after = call i64 @lw_ballot(i32 1)
  ret void
}
