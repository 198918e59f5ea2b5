;--- one-address
; Atomics on one address become one.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK: [[SUM:%.*]] = call i32 @llvm.vector.reduce.add
; CHECK: atomicrmw add {{.*}}, i32 [[SUM]]
; CHECK-NOT: atomicrmw
define spir_kernel void @k(ptr addrspace(1) %count) {
  %id = call i32 @lw_local_id.32(i32 0)
  %old = atomicrmw add ptr addrspace(1) %count, i32 %id monotonic
  ret void
}

;--- many-addresses
; Those on many do not.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK-NOT: @llvm.vector.reduce.add
; CHECK: atomicrmw add
define spir_kernel void @k(ptr addrspace(1) %count) {
  %id = call i32 @lw_local_id.32(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %count, i32 %id
  %old = atomicrmw add ptr addrspace(1) %at, i32 1 monotonic
  ret void
}

;--- local
; On local memory they are plain instructions.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK-NOT: atomicrmw
; CHECK: store i32 {{.*}}, ptr addrspace(3)
; CHECK-NOT: atomicrmw
define spir_kernel void @k(ptr addrspace(3) %count) {
  %id = call i32 @lw_local_id.32(i32 0)
  %old = atomicrmw add ptr addrspace(3) %count, i32 %id monotonic
  ret void
}

;--- floats
; Floats are added in a register, in order, and exchanged once.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK-NOT: atomicrmw
; CHECK-COUNT-8: fadd float
; CHECK: cmpxchg
; CHECK-NOT: atomicrmw
define spir_kernel void @k(ptr addrspace(1) %sum) {
  %id = call i32 @lw_local_id.32(i32 0)
  %x = sitofp i32 %id to float
  %old = atomicrmw fadd ptr addrspace(1) %sum, float %x monotonic
  ret void
}
