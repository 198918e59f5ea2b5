;--- sparse-row
; Where lanes promise little, width 1 gets its chance.
; RUN: lanewise-opt --passes=arrange-work-items:choose-plan %s | FileCheck %s
; CHECK: optimizations:{{.*}} contest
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
; Not where they are sure to win.
; RUN: lanewise-opt --passes=arrange-work-items:choose-plan --variant=avx512 %s | FileCheck %s
; CHECK: optimizations:
; CHECK-NOT: contest
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %c = sitofp i32 %id to float
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi float [ 0.0, %entry ], [ %new, %loop ]
  %square = fmul float %x, %x
  %new = fadd float %square, %c
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %new, ptr addrspace(1) %to
  ret void
}
