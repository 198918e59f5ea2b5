;--- local
; A local variable gets a place in local memory.
; RUN: lanewise-opt --passes=place-local %s | FileCheck %s
; CHECK: [[PLACE:%.*]] = call ptr addrspace(3) @lw.local_at(i64 0)
; CHECK: store i32 1, ptr addrspace(3) [[PLACE]]
@tile = addrspace(3) global [64 x i32] undef
define spir_kernel void @k() {
  store i32 1, ptr addrspace(3) @tile
  ret void
}

;--- global
; A global one stays.
; RUN: lanewise-opt --passes=place-local %s | FileCheck %s
; CHECK: store i32 1, ptr addrspace(1) @count
@count = addrspace(1) global i32 0
define spir_kernel void @k() {
  store i32 1, ptr addrspace(1) @count
  ret void
}
