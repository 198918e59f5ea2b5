;--- vector
; A function takes scalars, a bool as 32 bits, and gives its result by components. At width 1 it stays as it is.
; RUN: lanewise-opt --passes=arrange-work-items,flatten-calls %s | FileCheck %s
; CHECK: call void @choose(float %{{.*}}, float %{{.*}}, i32 %
; CHECK-NEXT: call float @lw.take{{.*}}(i32 0)
; CHECK: call float @lw.take{{.*}}(i32 1)
; CHECK: define {{.*}}void @choose(float %{{.*}}, float %{{.*}}, i32 %
; CHECK: call void @lw.give{{.*}}(i32 0, float
; CHECK: call void @lw.give{{.*}}(i32 1, float
; CHECK-NEXT: ret void
; RUN: lanewise-opt --passes=arrange-work-items,flatten-calls --set=scalar %s | FileCheck %s --check-prefix=SCALAR
; SCALAR: call <2 x float> @choose(<2 x float> %x, i1 %is_first)
define internal <2 x float> @choose(<2 x float> %v, i1 %keeps) {
  %result = select i1 %keeps, <2 x float> %v, <2 x float> zeroinitializer
  ret <2 x float> %result
}
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %x = load <2 x float>, ptr addrspace(1) %out
  %is_first = icmp eq i32 %n, 0
  %y = call <2 x float> @choose(<2 x float> %x, i1 %is_first)
  store <2 x float> %y, ptr addrspace(1) %out
  ret void
}
