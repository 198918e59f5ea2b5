;--- symbol
; The runtime gets one symbol, and the log the width.
; RUN: lanewise-opt --passes=arrange-work-items:export-code %s | FileCheck %s
; CHECK: runs at width 8 on avx2
; CHECK: @{{lanewise|lw}}_{{.*}} = constant { ptr,
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_global_id.32(i32 0)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to
  ret void
}

;--- too-early
; Code that is not yet wide is refused.
; RUN: (lanewise-opt --passes=export-code %s; echo status $?) | FileCheck %s
; CHECK: export-code needs that
; CHECK: status 1
define spir_kernel void @k() {
  ret void
}
