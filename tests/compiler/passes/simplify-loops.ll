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

;--- around-a-long-loop
; A short loop that stores stays a loop if it holds a long one.
; RUN: lanewise-opt --passes=simplify-loops %s | FileCheck %s
; CHECK: store
; CHECK-NOT: store
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next_i, %after ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %next_j, %inner ]
  %x = phi i32 [ %i, %outer ], [ %square, %inner ]
  %square = mul i32 %x, %x
  %next_j = add i32 %j, 1
  %more_j = icmp slt i32 %next_j, %n
  br i1 %more_j, label %inner, label %after
after:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %square, ptr addrspace(1) %to
  %next_i = add i32 %i, 1
  %more_i = icmp slt i32 %next_i, 2
  br i1 %more_i, label %outer, label %done
done:
  ret void
}
