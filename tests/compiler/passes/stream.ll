;--- output
; An output goes past the caches, if the launch outgrows them.
; RUN: lanewise-opt --passes=arrange-work-items:widen --variant=avx512 --set=streams %s | FileCheck %s
; CHECK: store <16 x i32> {{.*}} !nontemporal
; RUN: lanewise-opt --passes=arrange-work-items:widen --variant=avx512 %s | FileCheck %s --check-prefix=SMALL
; SMALL-NOT: !nontemporal
; SMALL: store <16 x i32>
; SMALL-NOT: !nontemporal
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_global_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %x, ptr addrspace(1) %to
  ret void
}

;--- update
; What the kernel also reads is in the cache anyway.
; RUN: lanewise-opt --passes=arrange-work-items:widen --variant=avx512 --set=streams %s | FileCheck %s
; CHECK-NOT: !nontemporal
; CHECK: store <16 x i32>
; CHECK-NOT: !nontemporal
define spir_kernel void @k(ptr addrspace(1) noalias %out) {
  %id = call i32 @lw_global_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %sum = add i32 %x, 1
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %to
  ret void
}

;--- flag
; A volatile store would overtake it, and tell another thread or the host too early that the output is there.
; RUN: lanewise-opt --passes=arrange-work-items:widen --variant=avx512 --set=streams %s | FileCheck %s
; CHECK-NOT: !nontemporal
; CHECK: store <16 x i32>
; CHECK-NOT: !nontemporal
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %flags) {
  %id = call i32 @lw_global_id.32(i32 0)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to
  %flag = getelementptr i8, ptr addrspace(1) %flags, i32 %id
  store volatile i8 1, ptr addrspace(1) %flag
  ret void
}
