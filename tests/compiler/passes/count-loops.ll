;--- last
; The end is one past the last, unless that is the largest number.
; RUN: lanewise-opt --passes=count-loops %s | FileCheck %s
; CHECK: [[END:%.*]] = call i32 @llvm.sadd.sat.i32(i32 %last, i32 1)
; CHECK: icmp slt i32 %next, [[END]]
define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %last) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %k
  store i32 %k, ptr addrspace(1) %at
  %next = add i32 %k, 1
  %again = icmp sle i32 %next, %last
  br i1 %again, label %loop, label %end
end:
  ret void
}

;--- turns
; All work-items have four rounds.
; RUN: lanewise-opt --passes=count-loops %s | FileCheck %s
; CHECK: [[DONE:%.*]] = sub i32 %next, %lid
; CHECK: icmp ult i32 [[DONE]], 256
define spir_kernel void @k(ptr addrspace(1) noalias %out) {
entry:
  %any = call i32 @lw_local_id.32(i32 0)
  %lid = and i32 %any, 63
  br label %loop
loop:
  %k = phi i32 [ %lid, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %k
  store i32 %k, ptr addrspace(1) %at
  %next = add i32 %k, 64
  %again = icmp ult i32 %next, 256
  br i1 %again, label %loop, label %end
end:
  ret void
}

;--- uneven-turns
; Some have four, and some three.
; RUN: lanewise-opt --passes=count-loops %s | FileCheck %s
; CHECK-NOT: count-loops
; CHECK: icmp ult i32 %next, 250
define spir_kernel void @k(ptr addrspace(1) noalias %out) {
entry:
  %any = call i32 @lw_local_id.32(i32 0)
  %lid = and i32 %any, 63
  br label %loop
loop:
  %k = phi i32 [ %lid, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %k
  store i32 %k, ptr addrspace(1) %at
  %next = add i32 %k, 64
  %again = icmp ult i32 %next, 250
  br i1 %again, label %loop, label %end
end:
  ret void
}
