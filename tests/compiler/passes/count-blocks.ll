;--- counted
; Each block has a counter of its own, but only on request.
; RUN: lanewise-opt --passes=count-blocks --set=counts %s | FileCheck %s
; CHECK: [[COUNTS:%.*]] = load ptr addrspace(1)
; CHECK: then:
; CHECK: getelementptr {{.*}} [[COUNTS]], i64 4
; CHECK: add i32 {{.*}}, 1
; CHECK: end:
; CHECK: getelementptr {{.*}} [[COUNTS]], i64 8
; RUN: lanewise-opt --passes=count-blocks %s | FileCheck %s --check-prefix=UNASKED
; UNASKED-NOT: add i32
define spir_kernel void @k(ptr addrspace(1) %out, i1 %which) {
  br i1 %which, label %then, label %end
then:
  store i32 7, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
