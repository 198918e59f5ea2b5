;--- every-round
; An index that every round uses becomes a 64-bit count of steps from the first element.
; RUN: lanewise-opt --passes=step-pointers %s | FileCheck %s
; CHECK: [[STEP:%.*]] = sext i32 %step to i64
; CHECK: [[ROUND:%.*]] = phi i64 [ 0,
; CHECK: [[FAR:%.*]] = mul nsw i64 [[ROUND]], [[STEP]]
; CHECK: [[TO:%.*]] = getelementptr inbounds [4 x i8], ptr addrspace(1) %{{.*}}, i64 [[FAR]]
; CHECK: store i32 1, ptr addrspace(1) [[TO]]
define spir_kernel void @k(ptr addrspace(1) %out, i32 %first, i32 %step, i32 %end) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %to = getelementptr <{ [4 x i8] }>, ptr addrspace(1) %out, i32 %i
  store i32 1, ptr addrspace(1) %to
  %next = add i32 %i, %step
  %more = icmp ne i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- conditional
; In the rounds that skip the access, the index may wrap.
; RUN: lanewise-opt --passes=step-pointers %s | FileCheck %s
; CHECK-NOT: phi i64
; CHECK: %to = getelementptr <{ [4 x i8] }>, ptr addrspace(1) %out, i32 %i
; CHECK: store i32 1, ptr addrspace(1) %to
define spir_kernel void @k(ptr addrspace(1) %out, i32 %first, i32 %step, i32 %end) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %latch ]
  %is_inside = icmp ult i32 %i, 100
  br i1 %is_inside, label %then, label %latch
then:
  %to = getelementptr <{ [4 x i8] }>, ptr addrspace(1) %out, i32 %i
  store i32 1, ptr addrspace(1) %to
  br label %latch
latch:
  %next = add i32 %i, %step
  %more = icmp ne i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}
