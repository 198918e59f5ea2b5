;--- block
; The four elements of a work-item become four work-items.
; RUN: lanewise-opt --passes=uncoarsen --plan=8x1x1-u %s | FileCheck %s
; CHECK: optimizations:{{.*}} uncoarsen
; CHECK-NOT: phi
define spir_kernel void @k(ptr addrspace(1) noalias %out) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %first = shl i32 %id, 2
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %i = add i32 %first, %k
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %k, ptr addrspace(1) %at
  %next = add i32 %k, 1
  %again = icmp ne i32 %next, 4
  br i1 %again, label %loop, label %end
end:
  ret void
}

;--- row
; The columns become dimension 0, and the rows dimension 1.
; RUN: lanewise-opt --passes=uncoarsen --plan=8x1x1-u %s | FileCheck %s
; CHECK-DAG: call {{.*}} @lw_global_id(i32 0)
; CHECK-DAG: call {{.*}} @lw_global_id.32(i32 1)
; CHECK-NOT: phi
define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %first = mul i32 %id, %n
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %i = add i32 %first, %k
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %k, ptr addrspace(1) %at
  %next = add i32 %k, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret void
}

;--- one-cell
; All rounds write the same place, so their order counts.
; RUN: lanewise-opt --passes=uncoarsen --plan=8x1x1-u %s | FileCheck %s
; CHECK-NOT: uncoarsen
; CHECK: phi
define spir_kernel void @k(ptr addrspace(1) noalias %out) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %k, ptr addrspace(1) %at
  %next = add i32 %k, 1
  %again = icmp ne i32 %next, 4
  br i1 %again, label %loop, label %end
end:
  ret void
}

;--- carried
; A round needs what the last has computed.
; RUN: lanewise-opt --passes=uncoarsen --plan=8x1x1-u %s | FileCheck %s
; CHECK-NOT: uncoarsen
; CHECK: phi
define spir_kernel void @k(ptr addrspace(1) noalias %out) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %first = shl i32 %id, 2
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %state = phi i32 [ %id, %entry ], [ %square, %loop ]
  %square = mul i32 %state, %state
  %i = add i32 %first, %k
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %square, ptr addrspace(1) %at
  %next = add i32 %k, 1
  %again = icmp ne i32 %next, 4
  br i1 %again, label %loop, label %end
end:
  ret void
}

;--- chosen-pointer
; Either pointer leads into the input, so the load meets no store.
; RUN: lanewise-opt --passes=uncoarsen --plan=8x1x1-u %s | FileCheck %s
; CHECK: optimizations:{{.*}} uncoarsen
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i64 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %first = shl i32 %id, 2
  %row = getelementptr i32, ptr addrspace(1) %in, i64 %n
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %i = add i32 %first, %k
  %own = getelementptr i32, ptr addrspace(1) %row, i32 %i
  %left = getelementptr i8, ptr addrspace(1) %own, i64 -4
  %is_edge = icmp eq i32 %i, 0
  %from = select i1 %is_edge, ptr addrspace(1) %row, ptr addrspace(1) %left
  %value = load i32, ptr addrspace(1) %from
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %value, ptr addrspace(1) %at
  %next = add i32 %k, 1
  %again = icmp ne i32 %next, 4
  br i1 %again, label %loop, label %end
end:
  ret void
}
