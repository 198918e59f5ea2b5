;--- store
; An access is guarded in checked code, and only there.
; RUN: lanewise-opt --passes=check-bounds --set=checked %s | FileCheck %s
; CHECK: br i1
; CHECK: store i32 1, ptr addrspace(1)
; RUN: lanewise-opt --passes=check-bounds %s | FileCheck %s --check-prefix=UNCHECKED
; UNCHECKED-NOT: br i1
; UNCHECKED: store i32 1, ptr addrspace(1)
define spir_kernel void @k(ptr addrspace(1) %out, i32 %i) {
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 1, ptr addrspace(1) %to
  ret void
}
