;--- barrier
; In checked code, and only there, a work-item reports to the runtime before it waits.
; RUN: lanewise-opt --passes=check-barriers --set=checked %s | FileCheck %s
; CHECK: call i32 %
; CHECK: call void @lw_barrier
; RUN: lanewise-opt --passes=check-barriers %s | FileCheck %s --check-prefix=UNCHECKED
; UNCHECKED-NOT: call
; UNCHECKED: call void @lw_barrier
define spir_kernel void @k() {
  call void @lw_barrier()
  ret void
}
