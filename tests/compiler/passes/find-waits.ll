;--- spin
; A loop that polls makes the kernel run at width 1.
; RUN: lanewise-opt --passes=find-waits %s | FileCheck %s
; CHECK: one work-item at a time
define spir_kernel void @k(ptr addrspace(1) %flag) {
entry:
  br label %spin
spin:
  %seen = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %spin, label %done
done:
  ret void
}

;--- sub-groups
; With sub-groups it keeps its lanes, and pauses instead.
; RUN: lanewise-opt --passes=find-waits %s | FileCheck %s
; CHECK-NOT: one work-item at a time
; CHECK: call void @lw.pause
define spir_kernel void @k(ptr addrspace(1) %flag) {
entry:
  br label %spin
spin:
  %seen = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %spin, label %done
done:
  %lane = call i32 @lw_lane()
  ret void
}

;--- tickets
; A loop that draws tickets ends by itself.
; RUN: lanewise-opt --passes=find-waits %s | FileCheck %s
; CHECK: kernel k:
; CHECK-NOT: one work-item at a time
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %counter, i32 %n) {
entry:
  br label %draw
draw:
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %ticket
  store i32 1, ptr addrspace(1) %to
  %more = icmp ult i32 %ticket, %n
  br i1 %more, label %draw, label %done
done:
  ret void
}
