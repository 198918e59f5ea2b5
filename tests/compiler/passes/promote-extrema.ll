;--- halves
; The lesser of two halves is found in float.
; RUN: lanewise-opt --passes=promote-extrema %s | FileCheck %s
; CHECK: [[LESSER:%.*]] = call <8 x float> @llvm.minnum.v8f32
; CHECK: fptrunc <8 x float> [[LESSER]] to <8 x half>
define spir_kernel void @k(ptr addrspace(1) %out, <8 x half> %x, <8 x half> %y) {
  %lesser = call <8 x half> @llvm.minnum.v8f16(<8 x half> %x, <8 x half> %y)
  store <8 x half> %lesser, ptr addrspace(1) %out
  ret void
}

;--- comparison
; So is what a select could make one of.
; RUN: lanewise-opt --passes=promote-extrema %s | FileCheck %s
; CHECK: fcmp olt float %{{.*}}, 2.0
define spir_kernel void @k(ptr addrspace(1) %out, half %x) {
  %less = fcmp olt half %x, 2.0
  %lesser = select i1 %less, half %x, half 2.0
  store half %lesser, ptr addrspace(1) %out
  ret void
}

;--- doubles
; Other types stay.
; RUN: lanewise-opt --passes=promote-extrema %s | FileCheck %s
; CHECK: call double @llvm.maxnum.f64(double %x, double %y)
define spir_kernel void @k(ptr addrspace(1) %out, double %x, double %y) {
  %greater = call double @llvm.maxnum.f64(double %x, double %y)
  store double %greater, ptr addrspace(1) %out
  ret void
}
