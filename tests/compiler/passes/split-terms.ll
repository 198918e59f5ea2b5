;--- dear-terms
; Its terms are computed in lanes, also where the arguments may overlap.
; RUN: lanewise-opt --passes=arrange-work-items,list-candidates,vectorize-loops --set=few-items --clear=distinct %s | FileCheck %s --implicit-check-not='fadd <'
; CHECK: optimizations:{{.*}} loop-lanes split-terms
; CHECK: fadd float
; CHECK: fdiv <
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %a = fdiv float 3.0, %x
  %b = fdiv float 5.0, %a
  %c = fdiv float 7.0, %b
  %more = fadd float %sum, %c
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store float %more, ptr addrspace(1) %out
  ret void
}
