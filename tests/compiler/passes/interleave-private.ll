;--- in-sight
; Element i of all lanes is one vector.
; RUN: lanewise-opt --passes=arrange-work-items:widen %s | FileCheck %s
; CHECK: 0 gathers
; CHECK: store <8 x i32> {{.*}}, ptr %
define spir_kernel void @k(ptr addrspace(1) %out, i32 %i) {
  %id = call i32 @lw_global_id.32(i32 0)
  %array = alloca [10 x i32]
  %to = getelementptr i32, ptr %array, i32 %i
  store i32 %id, ptr %to
  %x = load i32, ptr %array
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %x, ptr addrspace(1) %result
  ret void
}

;--- escaping
; Where the address escapes, each work-item has its own run of bytes.
; RUN: lanewise-opt --passes=arrange-work-items,place-private %s | FileCheck %s
; CHECK: [[SLOT:%.*]] = call i32 @lw.slot()
; CHECK: getelementptr {{.*}}[40 x i8]
define spir_kernel void @k(ptr addrspace(1) %out, i32 %i) {
  %array = alloca [10 x i32]
  %to = getelementptr i32, ptr %array, i32 %i
  store i32 1, ptr %to
  %x = load i32, ptr %array
  store i32 %x, ptr addrspace(1) %out
  store ptr %array, ptr addrspace(1) %out
  ret void
}
