;--- first-few
; A region that only acts under `lid < n` runs for n work-items.
; RUN: lanewise-opt --passes=arrange-work-items:limit-regions --local-size=64 %s | FileCheck %s
; CHECK: call void @lw.limit
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %id = call i32 @lw_local_id.32(i32 0)
  call void @lw_barrier()
  %on = icmp ult i32 %id, %n
  br i1 %on, label %then, label %done
then:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to
  br label %done
done:
  ret void
}

;--- all
; Not if the others act too.
; RUN: lanewise-opt --passes=arrange-work-items:limit-regions --local-size=64 %s | FileCheck %s
; CHECK-NOT: @lw.limit
; CHECK: ret void
; CHECK-NOT: @lw.limit
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %more, i32 %n) {
  %id = call i32 @lw_local_id.32(i32 0)
  call void @lw_barrier()
  %on = icmp ult i32 %id, %n
  br i1 %on, label %then, label %done
then:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to
  br label %done
done:
  %also = getelementptr i32, ptr addrspace(1) %more, i32 %id
  store i32 %id, ptr addrspace(1) %also
  ret void
}
