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

;--- leading-guard
; A groupless kernel that begins with a test of its id against an argument has its tiles cut there.
; RUN: lanewise-opt --passes=arrange-work-items:build-entry %s | FileCheck %s
; CHECK: optimizations:{{.*}} limit-regions
; CHECK: define {{.*}} @k.kernel
; CHECK: call i32 @llvm.smin.i32
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %inside = icmp slt i32 %id, %n
  br i1 %inside, label %work, label %done
work:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 1, ptr addrspace(1) %to
  br label %done
done:
  ret void
}

;--- store-before-guard
; Not if every work-item has something to do before the test.
; RUN: lanewise-opt --passes=arrange-work-items:build-entry %s | FileCheck %s
; CHECK: optimizations:
; CHECK-NOT: limit-regions
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 0, ptr addrspace(1) %to
  %inside = icmp slt i32 %id, %n
  br i1 %inside, label %work, label %done
work:
  store i32 1, ptr addrspace(1) %to
  br label %done
done:
  ret void
}
