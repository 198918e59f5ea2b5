;--- sum
; Vector arithmetic is taken apart, except at width 1.
; RUN: lanewise-opt --passes=scalarize %s | FileCheck %s
; CHECK-COUNT-2: fadd float
; RUN: lanewise-opt --passes=scalarize --set=scalar %s | FileCheck %s --check-prefix=NARROW
; NARROW: fadd <2 x float>
define spir_kernel void @k(ptr addrspace(1) %out, <2 x float> %x) {
  %sum = fadd <2 x float> %x, %x
  store <2 x float> %sum, ptr addrspace(1) %out
  ret void
}

;--- bytes
; Four bytes are read as one word.
; RUN: lanewise-opt --passes=scalarize %s | FileCheck %s
; CHECK: load i32, ptr addrspace(1) %in
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load <4 x i8>, ptr addrspace(1) %in
  %sum = add <4 x i8> %x, %x
  store <4 x i8> %sum, ptr addrspace(1) %out
  ret void
}
