;--- own-row
; A work-item that walks along its own row is better off alone.
; RUN: lanewise-opt --passes=arrange-work-items:choose-plan %s | FileCheck %s
; CHECK: optimizations:{{.*}} choose-width
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul i32 %id, %n
  %i = add i32 %row, %j
  %from = getelementptr double, ptr addrspace(1) %in, i32 %i
  %x = load double, ptr addrspace(1) %from
  %y = fmul double %x, %x
  %to = getelementptr double, ptr addrspace(1) %out, i32 %i
  store double %y, ptr addrspace(1) %to
  %next = add i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- own-column
; Neighbours that walk down neighbouring columns keep their lanes, unless there are too few to share among threads.
; RUN: lanewise-opt --passes=arrange-work-items:choose-plan %s | FileCheck %s
; CHECK: fast 8x
; CHECK-NOT: choose-width
; CHECK: ModuleID
; RUN: lanewise-opt --passes=arrange-work-items:choose-plan --set=few-items %s | FileCheck %s --check-prefix=FEW
; FEW: one work-item at a time, as there are few; optimizations:{{.*}} choose-width
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul i32 %j, %n
  %i = add i32 %row, %id
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %y = fmul float %x, %x
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %y, ptr addrspace(1) %to
  %next = add i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- few-and-short
; Few work-items without a loop are done too soon for threads to matter.
; RUN: lanewise-opt --passes=arrange-work-items:choose-plan --set=few-items %s | FileCheck %s
; CHECK: fast 8x
; CHECK-NOT: choose-width
; CHECK: ModuleID
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_global_id.32(i32 0)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to
  ret void
}
