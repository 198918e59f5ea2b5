;--- buffers
; Buffers are noalias only if the launch says that they are distinct.
; RUN: lanewise-opt --passes=separate-arguments %s | FileCheck %s
; CHECK: noalias %out
; RUN: lanewise-opt --passes=separate-arguments --clear=distinct %s | FileCheck %s --check-prefix=OVERLAP
; OVERLAP: @k(ptr addrspace(1) %out)
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}

;--- stored-pointer
; A pointer from memory may lead into any buffer.
; RUN: lanewise-opt --passes=separate-arguments %s | FileCheck %s
; CHECK: @k(ptr addrspace(1) %out, ptr addrspace(1) %in)
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %p = load ptr addrspace(1), ptr addrspace(1) %in
  store i32 1, ptr addrspace(1) %p
  ret void
}

;--- some-overlap
; Two that overlap take nothing from the third.
; RUN: lanewise-opt --passes=separate-arguments --clear=distinct --lone=1 %s | FileCheck %s
; CHECK: @k(ptr addrspace(1) %a, ptr addrspace(1) noalias %b, ptr addrspace(1) %c)
define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c) {
  store i32 1, ptr addrspace(1) %b
  ret void
}
