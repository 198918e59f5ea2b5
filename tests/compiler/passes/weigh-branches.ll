;--- weighed
; The edge into a join gets what the other has left.
; RUN: lanewise-opt --passes=weigh-branches --count=100 --count=10 --count=100 %s | FileCheck %s
; CHECK: label %end, !prof
; CHECK: !"branch_weights", i32 21, i32 181
; A profile of another length is ignored.
; RUN: lanewise-opt --passes=weigh-branches --count=100 --count=10 %s | FileCheck %s --check-prefix=FOREIGN
; FOREIGN-NOT: !prof
define spir_kernel void @k(ptr addrspace(1) %out, i1 %which) {
  br i1 %which, label %then, label %end
then:
  store i32 7, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
