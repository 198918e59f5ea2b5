;--- ranks
; The log lists the candidates, the best first, and a request gets any of them.
; RUN: lanewise-opt --passes=arrange-work-items:choose-plan --local-size=64 %s | FileCheck %s
; CHECK: candidates: 8x{{[248]}}x1 {{.*}} 8x1x1 {{.*}} 1 (
; RUN: lanewise-opt --passes=arrange-work-items:choose-plan --local-size=64 --plan=8x1x1 %s | FileCheck %s --check-prefix=ONE
; ONE: region 0 fast 8x1x1;
; RUN: lanewise-opt --passes=arrange-work-items:choose-plan --local-size=64 --plan=8x2x1 %s | FileCheck %s --check-prefix=TWO
; TWO: region 0 fast 8x2x1;
define spir_kernel void @k(ptr addrspace(1) %x) {
  %id = call i32 @lw_local_id.32(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %x, i32 %id
  store i32 %id, ptr addrspace(1) %at
  call void @lw_barrier()
  ret void
}

;--- refill
; A long loop that runs only when a position starts again does not decide the width.
; RUN: lanewise-opt --passes=arrange-work-items:choose-plan --local-size=64 %s | FileCheck %s
; CHECK: candidates: 8x
define spir_kernel void @k(ptr addrspace(1) noalias %states, ptr addrspace(1) noalias %positions, ptr addrspace(1) noalias %x) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %place = getelementptr i32, ptr addrspace(1) %positions, i32 %id
  %position = load i32, ptr addrspace(1) %place
  %is_spent = icmp sgt i32 %position, 999
  %state = getelementptr [1000 x i32], ptr addrspace(1) %states, i32 %id
  br i1 %is_spent, label %refill, label %draw
refill:
  %i = phi i32 [ 0, %entry ], [ %next, %refill ]
  %word = getelementptr i32, ptr addrspace(1) %state, i32 %i
  %old = load i32, ptr addrspace(1) %word
  %new = xor i32 %old, %i
  store i32 %new, ptr addrspace(1) %word
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 40
  br i1 %more, label %refill, label %restart
restart:
  store i32 0, ptr addrspace(1) %place
  br label %draw
draw:
  %at = getelementptr float, ptr addrspace(1) %x, i32 %id
  %a = load float, ptr addrspace(1) %at
  %b = fdiv float 1.0, %a
  %c = fdiv float %b, 3.0
  store float %c, ptr addrspace(1) %at
  ret void
}
