;--- bin
; Each lane counts in the bin that its data picks.
; RUN: lanewise-opt --passes=arrange-work-items:fuse-updates --local-size=8 %s | FileCheck %s
; CHECK: atomicrmw add ptr addrspace(3) {{.*}}, i8 1
; CHECK-NOT: store
define spir_kernel void @k(ptr addrspace(3) %bins, ptr addrspace(1) %data) {
  %id = call i32 @lw_local_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %bin = load i32, ptr addrspace(1) %from
  %at = getelementptr i8, ptr addrspace(3) %bins, i32 %bin
  %old = load i8, ptr addrspace(3) %at
  %new = add i8 %old, 1
  store i8 %new, ptr addrspace(3) %at
  ret void
}

;--- store-between
; The count may have changed since it was read.
; RUN: lanewise-opt --passes=arrange-work-items:fuse-updates --local-size=8 %s | FileCheck %s --implicit-check-not=atomicrmw
; CHECK: store i8
define spir_kernel void @k(ptr addrspace(3) %bins, ptr addrspace(1) %data) {
  %id = call i32 @lw_local_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %bin = load i32, ptr addrspace(1) %from
  %at = getelementptr i8, ptr addrspace(3) %bins, i32 %bin
  %own = getelementptr i8, ptr addrspace(3) %bins, i32 %id
  %old = load i8, ptr addrspace(3) %at
  store i8 7, ptr addrspace(3) %own
  %new = add i8 %old, 1
  store i8 %new, ptr addrspace(3) %at
  ret void
}
