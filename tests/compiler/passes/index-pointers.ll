;--- wide-index
; In a small buffer an index has 32 bits. In a large one it keeps 64.
; RUN: lanewise-opt --passes=arrange-work-items,index-pointers %s | FileCheck %s
; CHECK: getelementptr {{.*}} %out, i32
; RUN: lanewise-opt --passes=arrange-work-items,index-pointers --clear=small-buffers %s | FileCheck %s --check-prefix=LARGE
; LARGE: getelementptr {{.*}} %out, i64
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i64 @lw_global_id(i32 0)
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 1, ptr addrspace(1) %to
  ret void
}

;--- uniform
; An address that all work-items share stays.
; RUN: lanewise-opt --passes=arrange-work-items,index-pointers %s | FileCheck %s
; CHECK: getelementptr i32, ptr addrspace(1) %out, i64 %i
define spir_kernel void @k(ptr addrspace(1) %out, i64 %i) {
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 1, ptr addrspace(1) %to
  ret void
}

;--- saturated
; A subtraction that saturates is written as the clamp that it is.
; RUN: lanewise-opt --passes=arrange-work-items,index-pointers %s | FileCheck %s
; CHECK: @llvm.umax.i32(i32 %id, i32 2)
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_global_id.32(i32 0)
  %left = call i32 @llvm.usub.sat.i32(i32 %id, i32 2)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %left
  store i32 1, ptr addrspace(1) %to
  ret void
}
