;--- tiles
; The entry function takes a range of tiles, and loops over it.
; RUN: lanewise-opt --passes=arrange-work-items:build-entry %s | FileCheck %s
; CHECK: define {{.*}}void @{{.*}}(ptr {{.*}}, i64 {{.*}}, i64
; CHECK: br i1
; CHECK-NOT: store <
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_global_id.32(i32 0)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to
  ret void
}

;--- unplanned
; Without a plan there is nothing to build.
; RUN: (lanewise-opt --passes=build-entry %s; echo status $?) | FileCheck %s
; CHECK: build-entry needs that
; CHECK: status 1
define spir_kernel void @k() {
  ret void
}
