;--- converting
; With AVX-512, doubles divide any 64-bit numbers.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 --variant=avx512 %s | FileCheck %s
; CHECK: fptoui <{{.*}} x double>
; CHECK-NOT: urem
define spir_kernel void @k(ptr addrspace(1) %out, i64 %n) {
  %id = call i32 @lw_local_id.32(i32 0)
  %long = zext i32 %id to i64
  %x = mul i64 %long, %n
  %rest = urem i64 %x, 1000003
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %long
  store i64 %rest, ptr addrspace(1) %at
  ret void
}

;--- small
; Without it they divide small ones, after a test.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 --variant=avx2 %s | FileCheck %s
; CHECK: icmp uge <{{.*}} x i64>
; CHECK: fmul <{{.*}} x double>
; CHECK: urem i64
define spir_kernel void @k(ptr addrspace(1) %out, i64 %n) {
  %id = call i32 @lw_local_id.32(i32 0)
  %long = zext i32 %id to i64
  %x = mul i64 %long, %n
  %rest = urem i64 %x, 1000003
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %long
  store i64 %rest, ptr addrspace(1) %at
  ret void
}
