;--- inlined-twice
; The arrays of two calls that follow each other become one.
; RUN: lanewise-opt --passes=inline-calls,overlay-variables %s | FileCheck %s
; CHECK: alloca [65536 x i8]
; CHECK-NOT: alloca
define internal void @use(ptr addrspace(1) %out, i64 %at) {
  %array = alloca [65536 x i8]
  %element = getelementptr i8, ptr %array, i64 %at
  store ptr %element, ptr addrspace(1) %out
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %out, i64 %at) {
  call void @use(ptr addrspace(1) %out, i64 %at)
  call void @use(ptr addrspace(1) %out, i64 %at)
  ret void
}
