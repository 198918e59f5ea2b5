;--- own-row
; A loop along a[id * n + j] is unrolled.
; RUN: lanewise-opt --passes=unroll-row-loops %s | FileCheck %s
; CHECK-COUNT-4: load i32
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %row = mul nsw i32 %id, %n
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %i = add nsw i32 %row, %j
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %x = load i32, ptr addrspace(1) %from
  %total = add i32 %sum, %x
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %total, ptr addrspace(1) %to
  ret void
}

;--- column
; One along a[j * n + id] is contiguous as it is.
; RUN: lanewise-opt --passes=unroll-row-loops %s | FileCheck %s
; CHECK: load i32
; CHECK-NOT: load i32
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %row = mul nsw i32 %j, %n
  %i = add nsw i32 %row, %id
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %x = load i32, ptr addrspace(1) %from
  %total = add i32 %sum, %x
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %total, ptr addrspace(1) %to
  ret void
}
