;--- trace
; A loop in which a lost round leaves a trace stays.
; RUN: lanewise-opt --passes=find-updates %s | FileCheck %s
; CHECK-NOT: atomicrmw
; CHECK: cmpxchg
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  br label %loop
loop:
  %old = load volatile i32, ptr addrspace(1) %p
  %new = add i32 %old, %id
  store i32 %old, ptr addrspace(1) %q
  %pair = cmpxchg ptr addrspace(1) %p, i32 %old, i32 %new monotonic monotonic
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}

;--- swaps
; Taking a float out and putting the sum back is an addition too.
; RUN: lanewise-opt --passes=find-updates %s | FileCheck %s
; CHECK-NOT: xchg
; CHECK: atomicrmw fadd {{.*}}, float %x
; CHECK-NOT: xchg
define spir_kernel void @k(ptr addrspace(1) %p, float %x) {
  %taken = atomicrmw xchg ptr addrspace(1) %p, float 0.0 monotonic
  %sum = fadd float %taken, %x
  %other = atomicrmw xchg ptr addrspace(1) %p, float %sum monotonic
  ret void
}
