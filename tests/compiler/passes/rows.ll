;--- matrix-product
; Rows of a product share their loads, if the range has rows.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs %s | FileCheck %s
; CHECK: fast 8x{{[0-9]}}x{{[248]}}
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --set=short-y %s | FileCheck %s --check-prefix=FLAT
; FLAT: fast 8x{{[0-9]}}x1
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %y = call i32 @lw_global_id.32(i32 1)
  %own = mul nsw i32 %y, %n
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %total, %loop ]
  %row = mul nsw i32 %j, %n
  %i = add nsw i32 %row, %id
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %at = add nsw i32 %own, %j
  %left = getelementptr float, ptr addrspace(1) %in, i32 %at
  %factor = load float, ptr addrspace(1) %left
  %product = fmul float %x, %factor
  %total = fadd float %sum, %product
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %place = add nsw i32 %own, %id
  %to = getelementptr float, ptr addrspace(1) %out, i32 %place
  store float %total, ptr addrspace(1) %to
  ret void
}
