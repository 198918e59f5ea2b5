;--- scope
; Each way goes where its flag would have led, and the counter is the only variable left.
; RUN: lanewise-opt --passes=simplify %s | FileCheck %s
; CHECK: optimizations:{{.*}} thread-flags
; CHECK: phi i32
; CHECK-NOT: phi
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %leave ]
  %is_left = icmp slt i32 %k, %n
  br i1 %is_left, label %body, label %leave
body:
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %k
  %value = load volatile i32, ptr addrspace(1) %at
  %is_found = icmp eq i32 %value, 7
  br i1 %is_found, label %found, label %step
found:
  store volatile i32 %k, ptr addrspace(1) %out
  br label %leave
step:
  store volatile i32 0, ptr addrspace(1) %at
  %more = add i32 %k, 1
  br label %leave
leave:
  %flag = phi i32 [ 2, %loop ], [ 1, %found ], [ 0, %step ]
  %next = phi i32 [ %k, %loop ], [ %k, %found ], [ %more, %step ]
  switch i32 %flag, label %end [ i32 0, label %loop
                                 i32 2, label %missed ]
missed:
  store volatile i32 -1, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
