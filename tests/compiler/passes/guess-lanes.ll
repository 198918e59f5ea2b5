;--- along-y
; The lanes will lie along dimension 1, where nothing is gathered, so no operand is packed.
; RUN: lanewise-opt --passes=arrange-work-items,guess-lanes,block-loops --set=many-rows %s | FileCheck %s
; CHECK-NOT: lw.packed
; RUN: lanewise-opt --passes=arrange-work-items,block-loops --set=many-rows %s | FileCheck %s --check-prefix=WITHOUT
; WITHOUT: lw.packed
; Nor is any in a flat range, which has that hint for the rows that it might have been given.
; RUN: lanewise-opt --passes=arrange-work-items,block-loops --set=many-rows --set=short-y %s | FileCheck %s
define spir_kernel void @k(ptr addrspace(1) noalias %c, ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n) {
entry:
  %y = call i32 @lw_global_id.32(i32 0)
  %x = call i32 @lw_global_id.32(i32 1)
  %row = mul i32 %y, %n
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %in_a = add i32 %row, %k
  %down = mul i32 %k, %n
  %in_b = add i32 %down, %x
  %at_a = getelementptr i32, ptr addrspace(1) %a, i32 %in_a
  %at_b = getelementptr i32, ptr addrspace(1) %b, i32 %in_b
  %left = load i32, ptr addrspace(1) %at_a
  %right = load i32, ptr addrspace(1) %at_b
  %product = mul i32 %left, %right
  %more = add i32 %sum, %product
  %next = add i32 %k, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  %in_c = add i32 %row, %x
  %at_c = getelementptr i32, ptr addrspace(1) %c, i32 %in_c
  store i32 %more, ptr addrspace(1) %at_c
  ret void
}
