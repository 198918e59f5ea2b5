;--- signed
; A gather gets its 32-bit indices back.
; RUN: lanewise-opt --passes=narrow-gathers --variant=avx512 %s | FileCheck %s
; CHECK: [[FROM:%.*]] = getelementptr i32, ptr %in, <16 x i32> %i
; CHECK: @llvm.masked.gather{{.*}} [[FROM]],
define spir_kernel void @k(ptr %in, <16 x i32> %i, <16 x i1> %on) {
  %wide = sext <16 x i32> %i to <16 x i64>
  %from = getelementptr i32, ptr %in, <16 x i64> %wide
  %x = call <16 x i32> @llvm.masked.gather.v16i32.v16p0(<16 x ptr> %from, i32 4, <16 x i1> %on, <16 x i32> %i)
  ret void
}

;--- unsigned
; Not unsigned ones, which the instruction would take for signed.
; RUN: lanewise-opt --passes=narrow-gathers --variant=avx512 %s | FileCheck %s
; CHECK: @llvm.masked.gather{{.*}} %from,
define spir_kernel void @k(ptr %in, <16 x i32> %i, <16 x i1> %on) {
  %wide = zext <16 x i32> %i to <16 x i64>
  %from = getelementptr i32, ptr %in, <16 x i64> %wide
  %x = call <16 x i32> @llvm.masked.gather.v16i32.v16p0(<16 x ptr> %from, i32 4, <16 x i1> %on, <16 x i32> %i)
  ret void
}
