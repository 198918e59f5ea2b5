;--- width
; A vector has the variant's lanes.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs %s | FileCheck %s
; CHECK: fast 8x
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --variant=sse2 %s | FileCheck %s --check-prefix=SSE
; SSE: fast 4x
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --variant=avx512 %s | FileCheck %s --check-prefix=WIDE
; WIDE: fast 16x
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --set=scalar %s | FileCheck %s --check-prefix=SCALAR
; SCALAR: region 0 general 1x1x1;
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_global_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %x, ptr addrspace(1) %to
  ret void
}

;--- edges
; A row needs a general pack for its end, unless fast ones divide it.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --local-size=100 %s | FileCheck %s
; CHECK: fast {{[0-9x]+}} general
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --local-size=256 %s | FileCheck %s --check-prefix=EVEN
; EVEN: region 0 fast {{[0-9x]+}};
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_local_id.32(i32 0)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to
  ret void
}

;--- plain
; Plain code has no fast pack.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --set=plain %s | FileCheck %s
; CHECK: region 0 general
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_global_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %x, ptr addrspace(1) %to
  ret void
}
