;--- variable
; Variables become values.
; RUN: lanewise-opt --passes=simplify %s | FileCheck %s
; CHECK-NOT: alloca
; CHECK: store i32 %n, ptr addrspace(1) %out
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %v = alloca i32
  store i32 %n, ptr %v
  %x = load i32, ptr %v
  store i32 %x, ptr addrspace(1) %out
  ret void
}

;--- loop
; LLVM's own vectorizers stay off.
; RUN: lanewise-opt --passes=simplify %s | FileCheck %s
; CHECK-NOT: x i32>
; CHECK: store i32
; CHECK-NOT: x i32>
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %j
  store i32 %j, ptr addrspace(1) %to
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- volatile
; Nobody else sees a private variable, so it need not be volatile. Global and local memory stay so.
; RUN: lanewise-opt --passes=simplify %s | FileCheck %s
; CHECK-NOT: alloca
; CHECK: store volatile i32 %n, ptr addrspace(3) %tile
; CHECK: [[Y:%.*]] = load volatile i32, ptr addrspace(3) %tile
; CHECK: store volatile i32 [[Y]], ptr addrspace(1) %out
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %n) {
  %v = alloca i32
  store volatile i32 %n, ptr %v
  %x = load volatile i32, ptr %v
  store volatile i32 %x, ptr addrspace(3) %tile
  %y = load volatile i32, ptr addrspace(3) %tile
  store volatile i32 %y, ptr addrspace(1) %out
  ret void
}
