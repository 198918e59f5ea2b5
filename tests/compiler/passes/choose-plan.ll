;--- ranks
; The log lists the candidates, the best first, and a request gets any of them.
; RUN: lanewise-opt --passes=arrange-work-items:choose-plan --local-size=64 %s | FileCheck %s
; CHECK: candidates: 8x{{[248]}}x1 {{.*}} 8x1x1 {{.*}} 1 (
; RUN: lanewise-opt --passes=arrange-work-items:choose-plan --local-size=64 --plan=8x1x1 %s | FileCheck %s --check-prefix=ONE
; ONE: region 0 fast 8x1x1;
; RUN: lanewise-opt --passes=arrange-work-items:choose-plan --local-size=64 --plan=8x2x1 %s | FileCheck %s --check-prefix=TWO
; TWO: region 0 fast 8x2x1;
define spir_kernel void @k(ptr addrspace(1) %x) {
  %id = call i32 @lw_local_id.32(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %x, i32 %id
  store i32 %id, ptr addrspace(1) %at
  call void @lw_barrier()
  ret void
}
