;--- small
; A small function is inlined.
; RUN: lanewise-opt --passes=inline-calls %s | FileCheck %s
; CHECK: define {{.*}} @k(
; CHECK-NOT: call
; CHECK: store i32 1, ptr addrspace(1) %out
define internal void @set(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %out) {
  call void @set(ptr addrspace(1) %out)
  ret void
}

;--- primitive
; A primitive stays a call.
; RUN: lanewise-opt --passes=inline-calls %s | FileCheck %s
; CHECK: call void @lw_barrier
define spir_kernel void @k() {
  call void @lw_barrier()
  ret void
}

;--- marked
; A function that its author marks noinline stays, however small.
; RUN: lanewise-opt --passes=inline-calls %s | FileCheck %s
; CHECK: call void @set(ptr addrspace(1) %out)
define internal void @set(ptr addrspace(1) %p) "lanewise-noinline"="true" {
  store i32 1, ptr addrspace(1) %p
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %out) {
  call void @set(ptr addrspace(1) %out)
  ret void
}

;--- barrier
; Not if it has a barrier, itself or in what it calls.
; RUN: lanewise-opt --passes=inline-calls %s | FileCheck %s --implicit-check-not=@inner --implicit-check-not=@outer
; CHECK: define {{.*}} @k(
; CHECK-NEXT: call void @lw_barrier
define internal void @inner() "lanewise-noinline"="true" {
  call void @lw_barrier()
  ret void
}
define internal void @outer() "lanewise-noinline"="true" {
  call void @inner()
  ret void
}
define spir_kernel void @k() {
  call void @outer()
  ret void
}

;--- tree
; A tree with 7,776 leaves keeps calls near its root, and its leaves are inlined.
; RUN: lanewise-opt --passes=inline-calls %s | FileCheck %s --implicit-check-not=@f0
; CHECK: call i32 @f{{[1-4]}}(
define internal i32 @f0(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}
define internal i32 @f1(i32 %x0) {
  %x1 = call i32 @f0(i32 %x0)
  %x2 = call i32 @f0(i32 %x1)
  %x3 = call i32 @f0(i32 %x2)
  %x4 = call i32 @f0(i32 %x3)
  %x5 = call i32 @f0(i32 %x4)
  %x6 = call i32 @f0(i32 %x5)
  ret i32 %x6
}
define internal i32 @f2(i32 %x0) {
  %x1 = call i32 @f1(i32 %x0)
  %x2 = call i32 @f1(i32 %x1)
  %x3 = call i32 @f1(i32 %x2)
  %x4 = call i32 @f1(i32 %x3)
  %x5 = call i32 @f1(i32 %x4)
  %x6 = call i32 @f1(i32 %x5)
  ret i32 %x6
}
define internal i32 @f3(i32 %x0) {
  %x1 = call i32 @f2(i32 %x0)
  %x2 = call i32 @f2(i32 %x1)
  %x3 = call i32 @f2(i32 %x2)
  %x4 = call i32 @f2(i32 %x3)
  %x5 = call i32 @f2(i32 %x4)
  %x6 = call i32 @f2(i32 %x5)
  ret i32 %x6
}
define internal i32 @f4(i32 %x0) {
  %x1 = call i32 @f3(i32 %x0)
  %x2 = call i32 @f3(i32 %x1)
  %x3 = call i32 @f3(i32 %x2)
  %x4 = call i32 @f3(i32 %x3)
  %x5 = call i32 @f3(i32 %x4)
  %x6 = call i32 @f3(i32 %x5)
  ret i32 %x6
}
define internal i32 @f5(i32 %x0) {
  %x1 = call i32 @f4(i32 %x0)
  %x2 = call i32 @f4(i32 %x1)
  %x3 = call i32 @f4(i32 %x2)
  %x4 = call i32 @f4(i32 %x3)
  %x5 = call i32 @f4(i32 %x4)
  %x6 = call i32 @f4(i32 %x5)
  ret i32 %x6
}
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %x = call i32 @f5(i32 %n)
  store i32 %x, ptr addrspace(1) %out
  ret void
}
