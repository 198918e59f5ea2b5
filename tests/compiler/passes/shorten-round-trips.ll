;--- avx2
; The number is rounded where it is.
; RUN: lanewise-opt --passes=shorten-round-trips --variant=avx2 %s | FileCheck %s
; CHECK: @llvm.trunc
; CHECK-NOT: sitofp
define spir_kernel void @k(ptr addrspace(1) %out, double %x) {
  %any = fptosi double %x to i64
  %long = freeze i64 %any
  %whole = sitofp i64 %long to double
  store double %whole, ptr addrspace(1) %out
  ret void
}

;--- avx512
; Vector conversions are as quick.
; RUN: lanewise-opt --passes=shorten-round-trips --variant=avx512 %s | FileCheck %s
; CHECK: sitofp
define spir_kernel void @k(ptr addrspace(1) %out, double %x) {
  %any = fptosi double %x to i64
  %long = freeze i64 %any
  %whole = sitofp i64 %long to double
  store double %whole, ptr addrspace(1) %out
  ret void
}
