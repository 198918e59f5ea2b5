;--- odometer
; A counter that goes back to the id has a first round of its own, and the others are unlikely.
; RUN: lanewise-opt --passes=peel-range-loops %s | FileCheck %s
; CHECK-DAG: store i32 0,
; CHECK-DAG: store i32 %
; CHECK-DAG: !"branch_weights"
define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %n, i32 %m) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %size = call i32 @lw_global_size.32(i32 0)
  br label %loop
loop:
  %x = phi i32 [ %id, %entry ], [ %next.x, %loop ]
  %y = phi i32 [ 0, %entry ], [ %next.y, %loop ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %y, ptr addrspace(1) %to
  %further = add i32 %x, %size
  %fits = icmp ult i32 %further, %n
  %next.x = select i1 %fits, i32 %further, i32 %id
  %lower = add i32 %y, 1
  %next.y = select i1 %fits, i32 %y, i32 %lower
  %more = icmp ult i32 %next.y, %m
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- grid-stride
; One that only steps has a stride as it is.
; RUN: lanewise-opt --passes=peel-range-loops %s | FileCheck %s
; CHECK: store
; CHECK-NOT: store
define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %n, i32 %m) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %size = call i32 @lw_global_size.32(i32 0)
  br label %loop
loop:
  %x = phi i32 [ %id, %entry ], [ %further, %loop ]
  %y = phi i32 [ 0, %entry ], [ %next.y, %loop ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %y, ptr addrspace(1) %to
  %further = add i32 %x, %size
  %fits = icmp ult i32 %further, %n
  %next.x = select i1 %fits, i32 %further, i32 %id
  %lower = add i32 %y, 1
  %next.y = select i1 %fits, i32 %y, i32 %lower
  %more = icmp ult i32 %next.y, %m
  br i1 %more, label %loop, label %done
done:
  ret void
}
