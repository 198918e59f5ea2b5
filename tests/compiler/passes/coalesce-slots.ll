;--- joined
; Values that a phi joins share one slot across barriers.
; RUN: lanewise-opt --passes=arrange-work-items,split-barriers --local-size=64 %s | FileCheck %s --implicit-check-not='@lw.private_at(i64 4)'
; CHECK: optimizations:{{.*}} coalesce-slots
; CHECK: call ptr @lw.private_at(i64 0)
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %first = load i32, ptr addrspace(1) %at
  call void @lw_barrier()
  %is_needed = icmp ne i32 %n, 0
  br i1 %is_needed, label %then, label %done
then:
  %second = load i32, ptr addrspace(1) %at
  call void @lw_barrier()
  br label %done
done:
  %x = phi i32 [ %first, %entry ], [ %second, %then ]
  store i32 %x, ptr addrspace(1) %at
  ret void
}

;--- both-live
; Not if both cross the same barrier.
; RUN: lanewise-opt --passes=arrange-work-items,split-barriers --local-size=64 %s | FileCheck %s
; CHECK-NOT: coalesce-slots
; CHECK: call ptr @lw.private_at(i64 0)
; CHECK: call ptr @lw.private_at(i64 4)
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %first = load i32, ptr addrspace(1) %at
  call void @lw_barrier()
  %is_needed = icmp ne i32 %n, 0
  br i1 %is_needed, label %then, label %done
then:
  %second = load i32, ptr addrspace(1) %at
  call void @lw_barrier()
  br label %done
done:
  %x = phi i32 [ %first, %entry ], [ %second, %then ]
  %sum = add i32 %x, %first
  store i32 %sum, ptr addrspace(1) %at
  ret void
}
