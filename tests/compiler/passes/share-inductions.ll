;--- barrier
; Across a barrier, a counter that starts at the id becomes the id plus a shared count.
; RUN: lanewise-opt --passes=arrange-work-items,share-inductions --local-size=64 %s | FileCheck %s
; CHECK: [[COUNT:%.*]] = phi i32 [ 0,
; CHECK: add i32 %id, [[COUNT]]
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  br label %loop
loop:
  %j = phi i32 [ %id, %entry ], [ %next, %loop ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %j
  store i32 1, ptr addrspace(1) %to
  call void @lw_barrier()
  %next = add i32 %j, 64
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- no-barrier
; A loop without a barrier keeps its counter.
; RUN: lanewise-opt --passes=arrange-work-items,share-inductions --local-size=64 %s | FileCheck %s
; CHECK: phi i32 [ %id,
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  call void @lw_barrier()
  br label %loop
loop:
  %j = phi i32 [ %id, %entry ], [ %next, %loop ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %j
  store i32 1, ptr addrspace(1) %to
  %next = add i32 %j, 64
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
