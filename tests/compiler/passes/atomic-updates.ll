;--- sum
; A loop that adds is an atomic addition.
; RUN: lanewise-opt --passes=find-updates %s | FileCheck %s
; CHECK: atomicrmw add {{.*}}, i32 %id
; CHECK-NOT: cmpxchg
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  br label %loop
loop:
  %old = load volatile i32, ptr addrspace(1) %p
  %new = add i32 %old, %id
  %pair = cmpxchg ptr addrspace(1) %p, i32 %old, i32 %new monotonic monotonic
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}
