;--- quotient
; The code generator cannot see that the wide number is a quotient.
; RUN: lanewise-opt --passes=veil-quotients %s | FileCheck %s
; CHECK: [[VEILED:%.*]] = freeze i64 %q
; CHECK: zext i64 [[VEILED]] to i128
define spir_kernel void @k(ptr addrspace(1) %out, i64 %x) {
  %q = udiv i64 %x, 2147483647
  %wide = zext i64 %q to i128
  store i128 %wide, ptr addrspace(1) %out
  ret void
}

;--- variable-divisor
; Nor that a loop begins at a quotient.
; RUN: lanewise-opt --passes=veil-quotients %s | FileCheck %s
; CHECK: [[VEILED:%.*]] = freeze i32 %first
; CHECK: phi i32 [ [[VEILED]], %entry ]
define spir_kernel void @k(ptr addrspace(1) %out, i32 %count, i32 %size) {
entry:
  %first = udiv i32 %count, %size
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 0, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %end
end:
  ret void
}
