;--- clamp-in-loop
; Each round begins a region, in which the clamp is guessed anew.
; RUN: lanewise-opt --passes=arrange-work-items,index-pointers,split-rounds %s | FileCheck %s
; CHECK: loop:
; CHECK: call void @lw_barrier
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n, i32 %step) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  br label %loop
loop:
  %i = phi i32 [ %id, %entry ], [ %next, %loop ]
  %near = call i32 @llvm.smin.i32(i32 %i, i32 %n)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %near
  %value = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %value, ptr addrspace(1) %to
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- nothing-to-guess
; A loop whose accesses are contiguous anyway stays whole.
; RUN: lanewise-opt --passes=arrange-work-items,index-pointers,split-rounds %s | FileCheck %s
; CHECK-NOT: barrier
; CHECK: ret void
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n, i32 %step) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  br label %loop
loop:
  %i = phi i32 [ %id, %entry ], [ %next, %loop ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %n, ptr addrspace(1) %to
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- wrapping-counter
; A counter that wraps would be saved from round to round, and lose its stride.
; RUN: lanewise-opt --passes=arrange-work-items,index-pointers,split-rounds %s | FileCheck %s
; CHECK-NOT: call void @lw_barrier
; CHECK: ret void
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n, i32 %step) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %i = phi i32 [ %id, %entry ], [ %wrapped, %loop ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %n, ptr addrspace(1) %to
  %moved = add i32 %i, %step
  %wrapped = and i32 %moved, %n
  %next = add i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
