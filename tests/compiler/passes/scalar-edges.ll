;--- interleaved
; One work-item at a time is cheaper than a masked vector of scattered bytes.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --variant=sse2 %s | FileCheck %s
; CHECK: general 1x1x1
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_global_id.32(i32 0)
  %i = mul i32 %id, 64
  %to = getelementptr i8, ptr addrspace(1) %out, i32 %i
  store i8 1, ptr addrspace(1) %to
  ret void
}

;--- arithmetic
; A long computation keeps its lanes at the edge.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs %s | FileCheck %s
; CHECK: general 8x
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %c = sitofp i32 %id to float
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi float [ 0.0, %entry ], [ %new, %loop ]
  %square = fmul float %x, %x
  %new = fadd float %square, %c
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %new, ptr addrspace(1) %to
  ret void
}
