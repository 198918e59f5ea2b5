;--- data
; A choice by data is marked, so that it does not become a branch.
; RUN: lanewise-opt --passes=keep-selects %s | FileCheck %s
; CHECK: select i1 %is_less, i32 %a, i32 %b, !unpredictable
define spir_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %x = load i32, ptr addrspace(1) %out
  %is_less = icmp slt i32 %x, %a
  %y = select i1 %is_less, i32 %a, i32 %b
  store i32 %y, ptr addrspace(1) %out
  ret void
}

;--- floats
; Without mask registers, floats are chosen as integers.
; RUN: lanewise-opt --passes=keep-selects %s | FileCheck %s
; CHECK: select i1 %is_set, i32 {{.*}}, !unpredictable
; RUN: lanewise-opt --passes=keep-selects --variant=avx512 %s | FileCheck %s --check-prefix=MASKS
; MASKS: select i1 %is_set, float %a, float %b, !unpredictable
define spir_kernel void @k(ptr addrspace(1) %out, float %a, float %b) {
  %x = load i32, ptr addrspace(1) %out
  %is_set = icmp ne i32 %x, 0
  %y = select i1 %is_set, float %a, float %b
  store float %y, ptr addrspace(1) %out
  ret void
}

;--- arguments
; A choice by arguments is easy to predict.
; RUN: lanewise-opt --passes=keep-selects %s | FileCheck %s
; CHECK: select i1 %is_less, i32 %a, i32 %b{{$}}
define spir_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %is_less = icmp slt i32 %a, 7
  %y = select i1 %is_less, i32 %a, i32 %b
  store i32 %y, ptr addrspace(1) %out
  ret void
}
