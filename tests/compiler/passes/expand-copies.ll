;--- short
; A short copy becomes loads and stores.
; RUN: lanewise-opt --passes=expand-copies %s | FileCheck %s
; CHECK-COUNT-2: load i32
; CHECK-COUNT-2: store i32
; CHECK-NOT: call void
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 4 %out, ptr addrspace(1) align 4 %in, i64 8, i1 false)
  ret void
}

;--- just-stored
; Doubles that were just stored are copied whole, so that they need not be loaded.
; RUN: lanewise-opt --passes=expand-copies %s | FileCheck %s
; CHECK-COUNT-2: load i64
; CHECK-COUNT-2: store i64
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, double %x) {
  store double %x, ptr addrspace(1) %in
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 8 %out, ptr addrspace(1) align 8 %in, i64 16, i1 false)
  ret void
}

;--- unknown-length
; One of unknown length stays a call.
; RUN: lanewise-opt --passes=expand-copies %s | FileCheck %s
; CHECK: call void @llvm.memcpy
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %n) {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 4 %out, ptr addrspace(1) align 4 %in, i64 %n, i1 false)
  ret void
}
