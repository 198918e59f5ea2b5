;--- local
; In local memory the lanes take turns without atomics.
; RUN: lanewise-opt --passes=arrange-work-items:outline-updates --local-size=8 %s | FileCheck %s
; CHECK-NOT: cmpxchg
; CHECK: call void @lw.loop
; CHECK-NOT: cmpxchg
define spir_kernel void @k(ptr addrspace(3) %p, ptr addrspace(1) %q) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  br label %loop
loop:
  %old = load volatile i32, ptr addrspace(3) %p
  %new = mul i32 %old, %id
  %pair = cmpxchg ptr addrspace(3) %p, i32 %old, i32 %new monotonic monotonic
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}

;--- one-address
; At one global address they take turns on a copy, which is exchanged once.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK: load atomic i32
; CHECK: call void @lw.update.
; CHECK: cmpxchg
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  br label %loop
loop:
  %old = load volatile i32, ptr addrspace(1) %p
  %new = mul i32 %old, %id
  %pair = cmpxchg ptr addrspace(1) %p, i32 %old, i32 %new monotonic monotonic
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}
