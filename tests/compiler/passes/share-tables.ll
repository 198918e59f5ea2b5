;--- filled
; Constants that are written before all reads make a constant.
; RUN: lanewise-opt --passes=share-tables %s | FileCheck %s
; CHECK: @table = private constant [4 x i8] c"xbcd"
; CHECK-NOT: alloca
@first = private addrspace(2) constant [4 x i8] c"abcd"
declare void @llvm.memcpy.p0.p2.i64(ptr, ptr addrspace(2), i64, i1)
define spir_kernel void @k(ptr addrspace(1) %out, i32 %i) {
  %own = alloca [4 x i8]
  call void @llvm.memcpy.p0.p2.i64(ptr %own, ptr addrspace(2) @first, i64 4, i1 false)
  %at = getelementptr i8, ptr %own, i32 %i
  store i8 120, ptr %own
  %x = load i8, ptr %at
  store i8 %x, ptr addrspace(1) %out
  ret void
}

;--- late
; A write after a read does not.
; RUN: lanewise-opt --passes=share-tables %s | FileCheck %s
; CHECK: alloca
@first = private addrspace(2) constant [4 x i8] c"abcd"
declare void @llvm.memcpy.p0.p2.i64(ptr, ptr addrspace(2), i64, i1)
define spir_kernel void @k(ptr addrspace(1) %out, i32 %i) {
  %own = alloca [4 x i8]
  call void @llvm.memcpy.p0.p2.i64(ptr %own, ptr addrspace(2) @first, i64 4, i1 false)
  %at = getelementptr i8, ptr %own, i32 %i
  %x = load i8, ptr %at
  store i8 120, ptr %own
  store i8 %x, ptr addrspace(1) %out
  ret void
}
