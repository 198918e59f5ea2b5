;--- unset
; A variable that may be read first begins as zero.
; RUN: lanewise-opt --passes=initialize-variables %s | FileCheck %s
; CHECK: store i32 0, ptr %v
; CHECK: load i32, ptr %v
define spir_kernel void @k(ptr addrspace(1) %out) {
  %v = alloca i32
  %x = load i32, ptr %v
  store i32 %x, ptr addrspace(1) %out
  ret void
}

;--- set
; One that is set at once gets no second store.
; RUN: lanewise-opt --passes=initialize-variables %s | FileCheck %s
; CHECK-NOT: store
; CHECK: store i32 %n, ptr %v
define spir_kernel void @k(i32 %n) {
  %v = alloca i32
  store i32 %n, ptr %v
  ret void
}
