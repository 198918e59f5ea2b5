;--- array
; A small array with a varying index leaves memory.
; RUN: lanewise-opt --passes=arrange-work-items,pick-elements --local-size=8 %s | FileCheck %s
; CHECK-NOT: alloca
; CHECK: select i1 {{.*}}, i32 %a, i32 %b
define spir_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %own = alloca [2 x i32]
  %id = call i32 @lw_local_id.32(i32 0)
  %second = getelementptr i32, ptr %own, i32 1
  store i32 %a, ptr %own
  store i32 %b, ptr %second
  %at = getelementptr i32, ptr %own, i32 %id
  %x = load i32, ptr %at
  store i32 %x, ptr addrspace(1) %out
  ret void
}

;--- table
; A small constant table is permuted.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 --variant=avx2 %s | FileCheck %s
; CHECK: @llvm.x86.avx2.permd
@table = private addrspace(2) constant [20 x i8] c"abcdefghijklmnopqrst"
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_local_id.32(i32 0)
  %to = getelementptr i8, ptr addrspace(1) %out, i32 %id
  %i = load i8, ptr addrspace(1) %to
  %at = getelementptr i8, ptr addrspace(2) @table, i8 %i
  %x = load i8, ptr addrspace(2) %at
  store i8 %x, ptr addrspace(1) %to
  ret void
}

;--- neighbours
; So are clamped neighbours in local memory.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 --variant=avx2 %s | FileCheck %s
; CHECK: @llvm.x86.avx2.permd
declare i32 @llvm.smin.i32(i32, i32)
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %n) {
  %id = call i32 @lw_local_id.32(i32 0)
  %i = call i32 @llvm.smin.i32(i32 %id, i32 %n)
  %at = getelementptr i32, ptr addrspace(3) %tile, i32 %i
  %x = load i32, ptr addrspace(3) %at
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %x, ptr addrspace(1) %to
  ret void
}
