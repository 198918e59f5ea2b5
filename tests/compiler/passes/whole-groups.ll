;--- early-return
; After a barrier that some may have missed, the fast pack tests that all are there, and then stores without a mask.
; RUN: lanewise-opt --variant=avx512 --plan=16x1x1 --passes=arrange-work-items:widen %s | FileCheck %s
; CHECK: store <16 x float>
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n, float %x) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %inside = icmp slt i32 %id, %n
  br i1 %inside, label %body, label %end
body:
  call void @lw_barrier()
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %x, ptr addrspace(1) %to
  br label %end
end:
  ret void
}
