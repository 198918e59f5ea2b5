;--- constant
; What folds to a number is constant.
; RUN: lanewise-opt --passes=lower-is-constant %s | FileCheck %s
; CHECK: store i32 1,
define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = fadd double 1.0, 2.0
  %is = call i32 @lw_is_constant(double %x)
  store i32 %is, ptr addrspace(1) %out
  ret void
}

;--- argument
; An argument is not.
; RUN: lanewise-opt --passes=lower-is-constant %s | FileCheck %s
; CHECK: store i32 0,
define spir_kernel void @k(ptr addrspace(1) %out, double %x) {
  %is = call i32 @lw_is_constant(double %x)
  store i32 %is, ptr addrspace(1) %out
  ret void
}
