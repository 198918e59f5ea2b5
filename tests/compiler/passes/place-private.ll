;--- array
; A variable moves to private memory.
; RUN: lanewise-opt --passes=arrange-work-items,place-private %s | FileCheck %s
; CHECK-NOT: alloca
; CHECK: call ptr @lw.private_at
define spir_kernel void @k(ptr addrspace(1) %out, i32 %i) {
  %array = alloca [10 x i32]
  %to = getelementptr i32, ptr %array, i32 %i
  store i32 1, ptr %to
  %x = load i32, ptr %array
  store i32 %x, ptr addrspace(1) %out
  ret void
}

;--- none
; A kernel without variables takes none.
; RUN: lanewise-opt --passes=arrange-work-items,place-private %s | FileCheck %s
; CHECK-NOT: @lw.private_at
; CHECK: ret void
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
