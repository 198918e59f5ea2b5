;--- across-blocks
; A mask leaves its block in 32-bit lanes, unless there are mask registers.
; RUN: lanewise-opt --passes=promote-masks %s | FileCheck %s
; CHECK: sext <8 x i1> %mask to <8 x i32>
; CHECK: br label
; RUN: lanewise-opt --passes=promote-masks --variant=avx512 %s | FileCheck %s --check-prefix=MASKS
; MASKS-NOT: sext
; MASKS: select <8 x i1> %mask
define spir_kernel void @k(ptr addrspace(1) %out, <8 x i32> %a, <8 x i32> %b) {
  %mask = icmp slt <8 x i32> %a, %b
  br label %next
next:
  %x = select <8 x i1> %mask, <8 x i32> %a, <8 x i32> %b
  store <8 x i32> %x, ptr addrspace(1) %out
  ret void
}
