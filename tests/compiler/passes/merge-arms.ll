;--- alike
; Two stores become one.
; RUN: lanewise-opt --passes=merge-arms %s | FileCheck %s
; CHECK-NOT: br i1 %less
; CHECK: select i1 %less
; CHECK: store
; CHECK-NOT: store
define spir_kernel void @k(ptr addrspace(1) %data, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %i
  %x = load i32, ptr addrspace(1) %at
  %less = icmp ult i32 %x, %n
  br i1 %less, label %left, label %right
left:
  %a = getelementptr i32, ptr addrspace(1) %data, i32 %x
  store i32 1, ptr addrspace(1) %a
  %i.a = add i32 %i, 3
  br label %join
right:
  store i32 2, ptr addrspace(1) %at
  %i.b = mul i32 %i, 5
  br label %join
join:
  %next = phi i32 [ %i.a, %left ], [ %i.b, %right ]
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- unlike
; A store that only one arm makes keeps its branch.
; RUN: lanewise-opt --passes=merge-arms %s | FileCheck %s
; CHECK: br i1 %less
define spir_kernel void @k(ptr addrspace(1) %data, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %i
  %x = load i32, ptr addrspace(1) %at
  %less = icmp ult i32 %x, %n
  br i1 %less, label %left, label %right
left:
  %a = getelementptr i32, ptr addrspace(1) %data, i32 %x
  store i32 1, ptr addrspace(1) %a
  %i.a = add i32 %i, 3
  br label %join
right:
  %y = add i32 %x, 1
  %i.b = mul i32 %i, 5
  br label %join
join:
  %next = phi i32 [ %i.a, %left ], [ %i.b, %right ]
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
