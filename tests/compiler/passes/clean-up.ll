;--- invariant
; What a loop does not change is hoisted.
; RUN: lanewise-opt --passes=clean-up %s | FileCheck %s
; CHECK: fmul float
; CHECK: = phi
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n, float %x) {
entry:
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %square = fmul float %x, %x
  %to = getelementptr float, ptr addrspace(1) %out, i32 %j
  store float %square, ptr addrspace(1) %to
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- volatile
; A volatile store stays, as the widened code relies on.
; RUN: lanewise-opt --passes=clean-up %s | FileCheck %s
; CHECK: store volatile i32 %n
define spir_kernel void @k(i32 %n) {
  %v = alloca i32
  store volatile i32 %n, ptr %v
  ret void
}
