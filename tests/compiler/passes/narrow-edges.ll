;--- two-quotients
; Between the fast pack and the general one stands a vector that guesses too.
; RUN: lanewise-opt --plan=8x4x1 --passes=arrange-work-items:plan-packs %s | FileCheck %s
; CHECK: fast 8x4x1 general {{.*}} narrowed
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
  %id = call i32 @lw_global_id.32(i32 0)
  %x = add i32 %id, %n
  %i = lshr i32 %x, 10
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %value = load i32, ptr addrspace(1) %from
  %page = lshr i32 %x, 12
  %far = getelementptr i32, ptr addrspace(1) %in, i32 %page
  %other = load i32, ptr addrspace(1) %far
  %sum = add i32 %value, %other
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %to
  ret void
}

;--- one-bound
; The end of a range of one dimension is met once, and is not worth it.
; RUN: lanewise-opt --plan=8x4x1 --passes=arrange-work-items:plan-packs %s | FileCheck %s
; CHECK: fast 8x4x1
; CHECK-NOT: narrowed
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %inside = icmp slt i32 %id, %n
  br i1 %inside, label %body, label %end
body:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %n, ptr addrspace(1) %to
  br label %end
end:
  ret void
}
