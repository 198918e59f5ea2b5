;--- sparse-row
; A loop over a sparse row runs as scalar code.
; RUN: lanewise-opt --passes=arrange-work-items,index-pointers,split-barriers,outline-loops %s | FileCheck %s
; CHECK: call {{.*}} @lw.loop
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %row = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %first = load i32, ptr addrspace(1) %row
  %after = getelementptr i32, ptr addrspace(1) %row, i32 1
  %end = load i32, ptr addrspace(1) %after
  br label %loop
loop:
  %j = phi i32 [ %first, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %j
  %column = load i32, ptr addrspace(1) %at
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %column
  %x = load i32, ptr addrspace(1) %from
  %total = add i32 %sum, %x
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %total, ptr addrspace(1) %to
  ret void
}

;--- arithmetic
; A loop of arithmetic stays in lanes, though they leave it at different times.
; RUN: lanewise-opt --passes=arrange-work-items,index-pointers,split-barriers,outline-loops %s | FileCheck %s
; CHECK-NOT: @lw.loop
; CHECK: ret void
define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %square = mul i32 %sum, %sum
  %mixed = xor i32 %square, %id
  %cube = mul i32 %mixed, %sum
  %total = add i32 %cube, %j
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %id
  br i1 %more, label %loop, label %done
done:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %total, ptr addrspace(1) %to
  ret void
}
