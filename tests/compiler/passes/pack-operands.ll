;--- transposed
; The loop that all rows run loads from the copy.
; RUN: lanewise-opt --passes=arrange-work-items,block-loops --plan=8x1x2-b %s | FileCheck %s
; CHECK: @lw.packed = internal addrspace(3) global
; CHECK: load i32, ptr addrspace(3)
define spir_kernel void @k(ptr addrspace(1) noalias %c, ptr addrspace(1) noalias readonly %b, i32 %n) {
entry:
  %x = call i32 @lw_global_id.32(i32 0)
  %y = call i32 @lw_global_id.32(i32 1)
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %y, %entry ], [ %more, %loop ]
  %down = mul i32 %x, %n
  %in_b = add i32 %down, %k
  %at_b = getelementptr i32, ptr addrspace(1) %b, i32 %in_b
  %term = load i32, ptr addrspace(1) %at_b
  %more = mul i32 %sum, %term
  %next = add i32 %k, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  %row = mul i32 %y, %n
  %in_c = add i32 %row, %x
  %at_c = getelementptr i32, ptr addrspace(1) %c, i32 %in_c
  store i32 %more, ptr addrspace(1) %at_c
  ret void
}

;--- written
; Another work-item might change what is copied.
; RUN: lanewise-opt --clear=distinct --passes=arrange-work-items,block-loops --plan=8x1x2-b %s | FileCheck %s
; CHECK-NOT: lw.packed
define spir_kernel void @k(ptr addrspace(1) %c, ptr addrspace(1) %b, i32 %n) {
entry:
  %x = call i32 @lw_global_id.32(i32 0)
  %y = call i32 @lw_global_id.32(i32 1)
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %y, %entry ], [ %more, %loop ]
  %down = mul i32 %x, %n
  %in_b = add i32 %down, %k
  %at_b = getelementptr i32, ptr addrspace(1) %b, i32 %in_b
  %term = load i32, ptr addrspace(1) %at_b
  %more = mul i32 %sum, %term
  %next = add i32 %k, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  %row = mul i32 %y, %n
  %in_c = add i32 %row, %x
  %at_c = getelementptr i32, ptr addrspace(1) %c, i32 %in_c
  store i32 %more, ptr addrspace(1) %at_c
  ret void
}
