;--- pair
; The fields of a pair are loaded as whole vectors.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK: 0 gathers
; CHECK-NOT: load float, ptr addrspace(1)
; CHECK: load <{{[0-9]+}} x {{float|i32}}>, ptr addrspace(1)
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_local_id.32(i32 0)
  %first = getelementptr [2 x float], ptr addrspace(1) %in, i32 %id
  %second = getelementptr float, ptr addrspace(1) %first, i32 1
  %a = load float, ptr addrspace(1) %first
  %b = load float, ptr addrspace(1) %second
  %x = fadd float %a, %b
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %x, ptr addrspace(1) %to
  ret void
}

;--- volatile
; Volatile ones are not.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK: 2 gathers
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_local_id.32(i32 0)
  %first = getelementptr [2 x float], ptr addrspace(1) %in, i32 %id
  %second = getelementptr float, ptr addrspace(1) %first, i32 1
  %a = load volatile float, ptr addrspace(1) %first
  %b = load volatile float, ptr addrspace(1) %second
  %x = fadd float %a, %b
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %x, ptr addrspace(1) %to
  ret void
}

;--- bytes
; A record of four bytes is one word for each lane.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK: load <8 x i32>, ptr addrspace(1)
; CHECK: lshr <8 x i32>
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_local_id.32(i32 0)
  %first = getelementptr [4 x i8], ptr addrspace(1) %in, i32 %id
  %last = getelementptr i8, ptr addrspace(1) %first, i32 3
  %a = load i8, ptr addrspace(1) %first
  %b = load i8, ptr addrspace(1) %last
  %x = add i8 %a, %b
  %to = getelementptr i8, ptr addrspace(1) %out, i32 %id
  store i8 %x, ptr addrspace(1) %to
  ret void
}
