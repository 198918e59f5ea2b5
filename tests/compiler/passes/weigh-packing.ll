;--- copy
; A copy of vectors stays as it is written, if they fill the registers.
; RUN: lanewise-opt --passes=arrange-work-items:weigh-packing,place-local:choose-plan %s | FileCheck %s
; CHECK: one work-item at a time
; RUN: lanewise-opt --passes=arrange-work-items:weigh-packing,place-local:choose-plan --variant=avx512 %s | FileCheck %s --check-prefix=WIDER
; WIDER: kernel k:
; WIDER-NOT: one work-item at a time
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_global_id.32(i32 0)
  %from = getelementptr <8 x float>, ptr addrspace(1) %in, i32 %id
  %x = load <8 x float>, ptr addrspace(1) %from
  %to = getelementptr <8 x float>, ptr addrspace(1) %out, i32 %id
  store <8 x float> %x, ptr addrspace(1) %to
  ret void
}
