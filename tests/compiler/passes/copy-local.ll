;--- interleaved
; Element k of 64 groups of one is 256 adjacent bytes.
; RUN: lanewise-opt --passes=arrange-work-items:merge-groups,scalarize,place-local:copy-local --local-size=1 --plan=16x1x1-g64 %s | FileCheck %s
; CHECK: mul i64 {{.*}}, 4
; CHECK: getelementptr [256 x i8], ptr addrspace(3) {{.*}}, i64
@tile = addrspace(3) global [8 x i32] undef
define spir_kernel void @k(i32 %k) {
  %at = getelementptr i32, ptr addrspace(3) @tile, i32 %k
  store i32 1, ptr addrspace(3) %at, align 4
  ret void
}

;--- mixed
; Accesses of two sizes need each copy in one piece.
; RUN: lanewise-opt --passes=arrange-work-items:merge-groups,scalarize,place-local:copy-local --local-size=1 --plan=16x1x1-g64 %s | FileCheck %s
; CHECK: and i64 {{.*}}, -128
; CHECK: getelementptr i32, ptr addrspace(3) {{.*}}, i64
@tile = addrspace(3) global [8 x i32] undef
define spir_kernel void @k(i32 %k) {
  %at = getelementptr i32, ptr addrspace(3) @tile, i32 %k
  store i32 1, ptr addrspace(3) %at, align 4
  store i8 1, ptr addrspace(3) @tile
  ret void
}
