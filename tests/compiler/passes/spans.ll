;--- chain
; Several vectors hide the latency of a chain.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs %s | FileCheck %s
; CHECK: fast 8x{{[248]}}x1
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

;--- short-row
; Not where one vector is the whole row.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --local-size=8 %s | FileCheck %s
; CHECK: fast 8x1x1
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_local_id.32(i32 0)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to
  ret void
}
