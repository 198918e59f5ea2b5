;--- no-choice
; Lanes are ruled out at once if the request says so, or if a group has nobody to fill them.
; RUN: lanewise-opt --passes=arrange-work-items,list-candidates --plan=1 %s | FileCheck %s --check-prefix=ASKED
; ASKED: one work-item at a time, as that was asked for
; RUN: lanewise-opt --passes=arrange-work-items,list-candidates --local-size=1 %s | FileCheck %s --check-prefix=ONE
; ONE: one work-item at a time, as a group has only one
; RUN: lanewise-opt --passes=arrange-work-items,list-candidates --local-size=8 %s | FileCheck %s
; CHECK: kernel k: optimizations
define spir_kernel void @k(ptr addrspace(1) %x) {
  %id = call i32 @lw_local_id.32(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %x, i32 %id
  store i32 %id, ptr addrspace(1) %at
  call void @lw_barrier()
  ret void
}
