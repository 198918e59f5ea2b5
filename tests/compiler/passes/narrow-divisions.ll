;--- small
; A dividend that fits 32 bits is divided in them.
; RUN: lanewise-opt --passes=narrow-divisions %s | FileCheck %s
; CHECK: urem i32
; CHECK-NOT: urem i64
define spir_kernel void @k(ptr addrspace(1) %out, i64 %n) {
  %id = call i32 @lw_local_id.32(i32 0)
  %long = zext i32 %id to i64
  %x = and i64 %long, 255
  %rest = urem i64 %x, %n
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %long
  store i64 %rest, ptr addrspace(1) %at
  ret void
}

;--- large
; One that may not is left.
; RUN: lanewise-opt --passes=narrow-divisions %s | FileCheck %s
; CHECK: urem i64
define spir_kernel void @k(ptr addrspace(1) %out, i64 %n) {
  %id = call i32 @lw_local_id.32(i32 0)
  %long = zext i32 %id to i64
  %x = add i64 %long, 1
  %rest = urem i64 %x, %n
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %long
  store i64 %rest, ptr addrspace(1) %at
  ret void
}
