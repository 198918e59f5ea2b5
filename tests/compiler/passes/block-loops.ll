;--- product
; All rows read b, so the sum is carried through stretches of 64 rounds.
; RUN: lanewise-opt --passes=arrange-work-items,block-loops --plan=16x1x2-b %s | FileCheck %s
; CHECK: select i1 {{.*}}, i64 64, i64
; CHECK: %from = phi i64
; CHECK: call void @lw_barrier()
; CHECK: %round = phi i64 [ 0,
define spir_kernel void @k(ptr addrspace(1) %c, ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n) {
entry:
  %x = call i32 @lw_global_id.32(i32 0)
  %y = call i32 @lw_global_id.32(i32 1)
  %row = mul i32 %y, %n
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %in_a = add i32 %row, %k
  %down = mul i32 %k, %n
  %in_b = add i32 %down, %x
  %at_a = getelementptr float, ptr addrspace(1) %a, i32 %in_a
  %at_b = getelementptr float, ptr addrspace(1) %b, i32 %in_b
  %left = load float, ptr addrspace(1) %at_a
  %right = load float, ptr addrspace(1) %at_b
  %product = fmul float %left, %right
  %more = fadd float %sum, %product
  %next = add i32 %k, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  %in_c = add i32 %row, %x
  %at_c = getelementptr float, ptr addrspace(1) %c, i32 %in_c
  store float %more, ptr addrspace(1) %at_c
  ret void
}

;--- changed
; What the loop adds would be read anew after the store.
; RUN: lanewise-opt --passes=arrange-work-items,block-loops --plan=16x1x2-b %s | FileCheck %s
; CHECK-NOT: call void @lw_barrier
define spir_kernel void @k(ptr addrspace(1) %c, i32 %n) {
entry:
  %x = call i32 @lw_global_id.32(i32 0)
  %at = getelementptr float, ptr addrspace(1) %c, i32 %x
  %old = load float, ptr addrspace(1) %at
  store float 0.0, ptr addrspace(1) %at
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %more = fadd float %sum, %old
  %next = add i32 %k, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  store float %more, ptr addrspace(1) %at
  ret void
}
