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

;--- several-steps
; A round may take several uniform steps, and use what lies between them.
; RUN: lanewise-opt --passes=arrange-work-items,share-inductions --local-size=64 %s | FileCheck %s
; CHECK: %j = phi i32 [ 0,
; CHECK: %middle = add i32 %j, 64
; CHECK: [[OWN:%.*]] = add i32 %id, %middle
; CHECK: getelementptr i32, ptr addrspace(1) %out, i32 [[OWN]]
; CHECK: %next = sub i32 %middle, %n
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %rounds, %loop ]
  %j = phi i32 [ %id, %entry ], [ %next, %loop ]
  %middle = add i32 %j, 64
  call void @lw_barrier()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %middle
  store i32 1, ptr addrspace(1) %to
  %next = sub i32 %middle, %n
  %rounds = add i32 %round, 1
  %more = icmp ult i32 %rounds, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- varying-step
; Not if one of them differs among work-items.
; RUN: lanewise-opt --passes=arrange-work-items,share-inductions --local-size=64 %s | FileCheck %s
; CHECK: %j = phi i32 [ %id,
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %rounds, %loop ]
  %j = phi i32 [ %id, %entry ], [ %next, %loop ]
  %middle = add i32 %j, 64
  call void @lw_barrier()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %middle
  store i32 1, ptr addrspace(1) %to
  %next = sub i32 %middle, %id
  %rounds = add i32 %round, 1
  %more = icmp ult i32 %rounds, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
