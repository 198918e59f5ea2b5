;--- pair
; A whole block is two stores; one that is cut off keeps the loop.
; RUN: lanewise-opt --passes=unroll-blocks %s | FileCheck %s
; CHECK: icmp eq i32 {{.*}}, 2
; CHECK-COUNT-3: store i32
; CHECK-NOT: store i32
define spir_kernel void @k(ptr addrspace(1) %x, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %first = mul i32 %id, 2
  %most = add i32 %first, 2
  %end = call i32 @llvm.smin.i32(i32 %most, i32 %n)
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %x, i32 %i
  store i32 %i, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %end
  br i1 %again, label %loop, label %done
done:
  ret void
}

;--- constant-end
; LLVM has moved the length out of the minimum.
; RUN: lanewise-opt --passes=unroll-blocks %s | FileCheck %s
; CHECK: optimizations:{{.*}} unroll-blocks
define spir_kernel void @k(ptr addrspace(1) %x) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %first = mul i32 %id, 100
  %last = call i32 @llvm.umin.i32(i32 %first, i32 850)
  %end = add i32 %last, 100
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %x, i32 %i
  store i32 %i, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %end
  br i1 %again, label %loop, label %done
done:
  ret void
}
