;--- unroll
; A short loop of known length disappears.
; RUN: lanewise-opt --passes=simplify-loops %s | FileCheck %s
; CHECK-COUNT-2: store
; CHECK-NOT: br
define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %i, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}
