;--- bound
; One copy of the loop stores in every round.
; RUN: lanewise-opt --passes=arrange-work-items,drop-guards %s | FileCheck %s
; CHECK: optimizations:{{.*}} drop-guards
; CHECK-COUNT-2: store i32
define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %first = shl i32 %id, 6
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %latch ]
  %i = add i32 %first, %k
  %is_inside = icmp slt i32 %i, %n
  br i1 %is_inside, label %work, label %latch
work:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %k, ptr addrspace(1) %at
  br label %latch
latch:
  %next = add i32 %k, 1
  %again = icmp ne i32 %next, 64
  br i1 %again, label %loop, label %end
end:
  ret void
}

;--- hole
; A test that fails in one round only is no bound.
; RUN: lanewise-opt --passes=arrange-work-items,drop-guards %s | FileCheck %s
; CHECK-NOT: drop-guards
; CHECK: store i32
; CHECK-NOT: store i32
define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %first = shl i32 %id, 6
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %latch ]
  %i = add i32 %first, %k
  %is_inside = icmp ne i32 %i, %n
  br i1 %is_inside, label %work, label %latch
work:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %k, ptr addrspace(1) %at
  br label %latch
latch:
  %next = add i32 %k, 1
  %again = icmp ne i32 %next, 64
  br i1 %again, label %loop, label %end
end:
  ret void
}
