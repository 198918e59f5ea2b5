;--- guard
; A guard around the whole body goes before the loop.
; RUN: lanewise-opt --passes=arrange-work-items,unswitch-loops --local-size=8 %s | FileCheck %s
; CHECK: br i1
; CHECK: phi
; CHECK-NOT: br i1
; CHECK: store
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  %on = icmp ult i32 %id, %n
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  br i1 %on, label %arm, label %latch
arm:
  store i32 %id, ptr addrspace(1) %at
  br label %latch
latch:
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- shared-work
; Lanes that disagree would do twice what both loops hold.
; RUN: lanewise-opt --passes=arrange-work-items,unswitch-loops --local-size=8 %s | FileCheck %s
; CHECK: phi
; CHECK: br i1 %on
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  %on = icmp ult i32 %id, %n
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  %old = load i32, ptr addrspace(1) %at
  %new = mul i32 %old, 3
  store i32 %new, ptr addrspace(1) %at
  br i1 %on, label %arm, label %latch
arm:
  store i32 %id, ptr addrspace(1) %at
  br label %latch
latch:
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
