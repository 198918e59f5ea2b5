;--- flat
; Row and column give the index back.
; RUN: lanewise-opt --passes=rejoin-divisions %s | FileCheck %s
; CHECK-NOT: urem
; CHECK: select i1 {{.*}}, i32 0, i32 %i
define spir_kernel void @k(ptr addrspace(1) %out, i32 %i, i32 %width, i32 %pitch) {
  %safe = call i32 @llvm.umax.i32(i32 %width, i32 1)
  %row = udiv i32 %i, %safe
  %column = urem i32 %i, %safe
  %first = mul i32 %row, %width
  %again = add i32 %first, %column
  store i32 %again, ptr addrspace(1) %out
  ret void
}

;--- pitch
; With another pitch they do not.
; RUN: lanewise-opt --passes=rejoin-divisions %s | FileCheck %s
; CHECK: urem
; CHECK-NOT: select
define spir_kernel void @k(ptr addrspace(1) %out, i32 %i, i32 %width, i32 %pitch) {
  %safe = call i32 @llvm.umax.i32(i32 %width, i32 1)
  %row = udiv i32 %i, %safe
  %column = urem i32 %i, %safe
  %first = mul i32 %row, %pitch
  %again = add i32 %first, %column
  store i32 %again, ptr addrspace(1) %out
  ret void
}

;--- steps
; They may be two steps of a pointer.
; RUN: lanewise-opt --passes=rejoin-divisions %s | FileCheck %s
; CHECK-NOT: urem
; CHECK: select i1 {{.*}}, i64 0, i64 %i
define spir_kernel void @k(ptr addrspace(1) %out, i64 %i, i64 %width) {
  %safe = call i64 @llvm.umax.i64(i64 %width, i64 1)
  %row = udiv i64 %i, %safe
  %column = urem i64 %i, %safe
  %first = mul i64 %row, %width
  %start = getelementptr float, ptr addrspace(1) %out, i64 %first
  %at = getelementptr float, ptr addrspace(1) %start, i64 %column
  store float 0.0, ptr addrspace(1) %at
  ret void
}
