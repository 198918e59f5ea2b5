;--- claimed
; An access loses the alignment that the program claims.
; RUN: lanewise-opt --passes=relax-alignment %s | FileCheck %s
; CHECK: store {{.*}} align 1{{$}}
define spir_kernel void @k(ptr addrspace(1) %out, <4 x i32> %x) {
  store <4 x i32> %x, ptr addrspace(1) %out, align 16
  ret void
}

;--- proved
; It keeps what LLVM can prove.
; RUN: lanewise-opt --passes=relax-alignment %s | FileCheck %s
; CHECK: store {{.*}} align 16
define spir_kernel void @k(<4 x i32> %x) {
  %v = alloca <4 x i32>, align 16
  store <4 x i32> %x, ptr %v, align 16
  ret void
}

;--- spills
; The stack is aligned to a register, so that no spill straddles two cache lines.
; RUN: lanewise-opt --variant=avx512 --passes=relax-alignment %s | FileCheck %s
; CHECK: alignstack=64
define spir_kernel void @k(ptr addrspace(1) %out, <16 x i32> %x) {
  %twice = add <16 x i32> %x, %x
  store <16 x i32> %twice, ptr addrspace(1) %out
  ret void
}
