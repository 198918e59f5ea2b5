;--- page
; The entry moves a local argument up to what its type asks for.
; RUN: lanewise-opt --passes=align-arguments:build-entry %s | FileCheck %s
; CHECK: and i64 {{.*}}, 4095
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) align 4096 %page) {
  store ptr addrspace(3) %page, ptr addrspace(1) %out
  ret void
}
