;--- struct
; A struct is copied, since work-items share the argument and may change it.
; RUN: lanewise-opt --passes=bind-arguments %s | FileCheck %s
; CHECK: [[COPY:%.*]] = alloca
; CHECK: @llvm.memcpy{{.*}} [[COPY]], {{.*}} %s,
; CHECK: store i32 1, ptr [[COPY]]
define spir_kernel void @k(ptr byval({i32, i32}) %s) {
  store i32 1, ptr %s
  ret void
}

;--- buffer
; A buffer is not.
; RUN: lanewise-opt --passes=bind-arguments %s | FileCheck %s
; CHECK-NOT: alloca
; CHECK: store i32 1, ptr addrspace(1) %out
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
