;--- halving
; A loop whose counter halves is unrolled, so that each round has a constant.
; RUN: lanewise-opt --passes=arrange-work-items,unroll-barrier-loops --local-size=64 %s | FileCheck %s
; CHECK: store i32 4,
; CHECK: store i32 2,
; CHECK: store i32 1,
define spir_kernel void @k(ptr addrspace(3) %tile) {
entry:
  br label %loop
loop:
  %j = phi i32 [ 4, %entry ], [ %next, %loop ]
  store i32 %j, ptr addrspace(3) %tile
  call void @lw_barrier()
  %next = lshr i32 %j, 1
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- counting
; One that counts stays.
; RUN: lanewise-opt --passes=arrange-work-items,unroll-barrier-loops --local-size=64 %s | FileCheck %s
; CHECK: store i32 %j,
define spir_kernel void @k(ptr addrspace(3) %tile) {
entry:
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %j, ptr addrspace(3) %tile
  call void @lw_barrier()
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}
