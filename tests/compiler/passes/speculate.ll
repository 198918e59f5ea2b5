;--- clamp
; The fast pack guesses that a clamp does not clamp, and loads a vector.
; RUN: lanewise-opt --passes=arrange-work-items:widen --disable=test-strides %s | FileCheck %s
; CHECK: 0 gathers
; CHECK: load <8 x float>, ptr addrspace(1)
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
  %id = call i32 @lw_global_id.32(i32 0)
  %i = call i32 @llvm.smin.i32(i32 %id, i32 %n)
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %x, ptr addrspace(1) %to
  ret void
}

;--- after-a-store
; After a side effect it cannot start again, so it guesses nothing.
; RUN: lanewise-opt --passes=arrange-work-items:widen --disable=test-strides %s | FileCheck %s
; CHECK: 1 gathers
; CHECK-NOT: load <8 x float>, ptr addrspace(1)
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
  %id = call i32 @lw_global_id.32(i32 0)
  %first = getelementptr i32, ptr addrspace(1) %in, i32 %id
  store i32 %id, ptr addrspace(1) %first
  %i = call i32 @llvm.smin.i32(i32 %id, i32 %n)
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %x, ptr addrspace(1) %to
  ret void
}

;--- bounds-check
; It guesses that `id < n` is the same in all lanes, and then needs no mask.
; RUN: lanewise-opt --passes=arrange-work-items:widen --variant=avx512 %s | FileCheck %s
; CHECK: store <16 x float>
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %id = call i32 @lw_global_id.32(i32 0)
  %on = icmp slt i32 %id, %n
  br i1 %on, label %then, label %done
then:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float 1.0, ptr addrspace(1) %to
  br label %done
done:
  ret void
}

;--- mirror
; A mirrored index is guessed to rise.
; RUN: lanewise-opt --passes=arrange-work-items:widen --variant=avx512 --disable=test-strides %s | FileCheck %s
; CHECK: load <16 x i32>
declare i32 @llvm.smin.i32(i32, i32)
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
  %id = call i32 @lw_global_id.32(i32 0)
  %back = sub i32 %n, %id
  %i = call i32 @llvm.smin.i32(i32 %back, i32 %id)
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %x = load i32, ptr addrspace(1) %at
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %x, ptr addrspace(1) %to
  ret void
}
