;--- small
; A small kernel is tuned at once.
; RUN: lanewise-opt --passes=choose-tier --set=may-be-quick --set=small-launch %s | FileCheck %s
; CHECK-NOT: quick code
define spir_kernel void @k(ptr addrspace(1) %out, i1 %which) {
  br i1 %which, label %then, label %end
then:
  store i32 7, ptr addrspace(1) %out
  br label %end
end:
  ret void
}

;--- larger
; A larger one gets quick code if it may, and its launch is small.
; RUN: lanewise-opt --passes=choose-tier --set=may-be-quick --set=small-launch %s | FileCheck %s
; CHECK: quick code
; RUN: lanewise-opt --passes=choose-tier --set=may-be-quick %s | FileCheck %s --check-prefix=TUNED
; RUN: lanewise-opt --passes=choose-tier --set=small-launch %s | FileCheck %s --check-prefix=TUNED
; TUNED-NOT: quick code
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  store i32 2, ptr addrspace(1) %out
  store i32 3, ptr addrspace(1) %out
  store i32 4, ptr addrspace(1) %out
  store i32 5, ptr addrspace(1) %out
  store i32 6, ptr addrspace(1) %out
  store i32 7, ptr addrspace(1) %out
  store i32 8, ptr addrspace(1) %out
  store i32 9, ptr addrspace(1) %out
  store i32 10, ptr addrspace(1) %out
  store i32 11, ptr addrspace(1) %out
  store i32 12, ptr addrspace(1) %out
  store i32 13, ptr addrspace(1) %out
  store i32 14, ptr addrspace(1) %out
  store i32 15, ptr addrspace(1) %out
  store i32 16, ptr addrspace(1) %out
  store i32 17, ptr addrspace(1) %out
  store i32 18, ptr addrspace(1) %out
  store i32 19, ptr addrspace(1) %out
  store i32 20, ptr addrspace(1) %out
  store i32 21, ptr addrspace(1) %out
  store i32 22, ptr addrspace(1) %out
  store i32 23, ptr addrspace(1) %out
  store i32 24, ptr addrspace(1) %out
  store i32 25, ptr addrspace(1) %out
  store i32 26, ptr addrspace(1) %out
  store i32 27, ptr addrspace(1) %out
  store i32 28, ptr addrspace(1) %out
  store i32 29, ptr addrspace(1) %out
  store i32 30, ptr addrspace(1) %out
  ret void
}
