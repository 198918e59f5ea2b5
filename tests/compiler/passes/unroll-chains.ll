;--- sparse-row
; A long row takes a loop with eight additions, and a short one the loop as it was.
; RUN: lanewise-opt --plan=1 --passes=arrange-work-items:vectorize-loops %s | FileCheck %s
; CHECK: icmp u{{.*}}, 4{{[78]}}
; CHECK-COUNT-9: fadd
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  br label %loop
loop:
  %j = phi i32 [ %id, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %at = getelementptr double, ptr addrspace(1) %in, i32 %j
  %x = load double, ptr addrspace(1) %at
  %total = fadd double %sum, %x
  %next = add i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %to = getelementptr double, ptr addrspace(1) %out, i32 %id
  store double %total, ptr addrspace(1) %to
  ret void
}
