;--- frozen-operand
; A frozen comparison of a value that is frozen elsewhere in the block compares a frozen copy.
; RUN: lanewise-opt --passes=share-freezes %s | FileCheck %s
; CHECK: %other = freeze
; CHECK: [[A:%.*]] = freeze i32 %a
; CHECK: icmp slt i32 [[A]], %b
define spir_kernel void @k(i32 %a, i32 %b) {
  %other = freeze i32 %a
  %less = icmp slt i32 %a, %b
  %frozen = freeze i1 %less
  ret void
}

;--- alone
; Otherwise it stays.
; RUN: lanewise-opt --passes=share-freezes %s | FileCheck %s
; CHECK: icmp slt i32 %a, %b
define spir_kernel void @k(i32 %a, i32 %b) {
  %less = icmp slt i32 %a, %b
  %frozen = freeze i1 %less
  ret void
}
