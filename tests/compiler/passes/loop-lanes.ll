;--- outer
; The rounds of an outer loop become lanes, and each keeps the order of its sum.
; RUN: lanewise-opt --passes=arrange-work-items,list-candidates,vectorize-loops --set=few-items %s | FileCheck %s
; CHECK: a loop in lanes {{.*}} loop-lanes
; CHECK: fadd <{{[0-9]+}} x float>
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  br label %outer
outer:
  %t = phi i32 [ 0, %entry ], [ %t.next, %latch ]
  br label %inner
inner:
  %s = phi i32 [ 0, %outer ], [ %s.next, %inner ]
  %sum = phi float [ 0.0, %outer ], [ %total, %inner ]
  %i = add i32 %t, %s
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %total = fadd float %sum, %x
  %s.next = add nsw i32 %s, 1
  %again = icmp slt i32 %s.next, %n
  br i1 %again, label %inner, label %latch
latch:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %t
  store float %total, ptr addrspace(1) %to
  %t.next = add nsw i32 %t, 1
  %more = icmp slt i32 %t.next, %n
  br i1 %more, label %outer, label %done
done:
  ret void
}

;--- unknown-distance
; A distance that only the launch knows is tested, and the loop stays for where the test fails.
; RUN: lanewise-opt --passes=arrange-work-items,list-candidates,vectorize-loops --set=few-items %s | FileCheck %s
; CHECK: loop-lanes
; CHECK: @llvm.abs
; CHECK-DAG: fadd float
; CHECK-DAG: fadd <
define spir_kernel void @k(ptr addrspace(1) noalias %a, i32 %d) {
entry:
  br label %loop
loop:
  %t = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr addrspace(1) %a, i32 %t
  %x = load float, ptr addrspace(1) %from
  %square = fmul float %x, %x
  %y = fadd float %square, %x
  %i = add i32 %t, %d
  %to = getelementptr float, ptr addrspace(1) %a, i32 %i
  store float %y, ptr addrspace(1) %to
  %next = add nsw i32 %t, 1
  %more = icmp slt i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- dependent
; A round reads what the last one wrote.
; RUN: lanewise-opt --passes=arrange-work-items,list-candidates,vectorize-loops --set=few-items %s | FileCheck %s
; CHECK-NOT: loop-lanes
; CHECK: define
define spir_kernel void @k(ptr addrspace(1) noalias %a, i32 %d) {
entry:
  br label %loop
loop:
  %t = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr addrspace(1) %a, i32 %t
  %x = load float, ptr addrspace(1) %from
  %square = fmul float %x, %x
  %y = fadd float %square, %x
  %i = add i32 %t, 1
  %to = getelementptr float, ptr addrspace(1) %a, i32 %i
  store float %y, ptr addrspace(1) %to
  %next = add nsw i32 %t, 1
  %more = icmp slt i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- volatile
; Another thread may watch the order of the rounds.
; RUN: lanewise-opt --passes=arrange-work-items,list-candidates,vectorize-loops --set=few-items %s | FileCheck %s
; CHECK-NOT: loop-lanes
; CHECK: define
define spir_kernel void @k(ptr addrspace(1) noalias %a, i32 %d) {
entry:
  br label %loop
loop:
  %t = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr addrspace(1) %a, i32 %t
  %x = load volatile float, ptr addrspace(1) %from
  %square = fmul float %x, %x
  %y = fadd float %square, %x
  %i = add i32 %t, 0
  %to = getelementptr float, ptr addrspace(1) %a, i32 %i
  store float %y, ptr addrspace(1) %to
  %next = add nsw i32 %t, 1
  %more = icmp slt i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- overlapping-buffers
; Two arguments may be one buffer.
; RUN: lanewise-opt --passes=arrange-work-items,list-candidates,vectorize-loops --clear=distinct --set=few-items %s | FileCheck %s
; CHECK-NOT: loop-lanes
; CHECK: define
define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %d) {
entry:
  br label %loop
loop:
  %t = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr addrspace(1) %b, i32 %t
  %x = load float, ptr addrspace(1) %from
  %square = fmul float %x, %x
  %y = fadd float %square, %x
  %i = add i32 %t, 0
  %to = getelementptr float, ptr addrspace(1) %a, i32 %i
  store float %y, ptr addrspace(1) %to
  %next = add nsw i32 %t, 1
  %more = icmp slt i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}
