;--- barrier
; Each stretch between barriers becomes a function.
; RUN: lanewise-opt --passes=arrange-work-items,split-barriers --local-size=64 %s | FileCheck %s
; CHECK: define {{.*}} @lw.region
; CHECK: store i32 1,
; CHECK-NOT: store
; CHECK: define {{.*}} @lw.region
; CHECK: store i32 2,
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  call void @lw_barrier()
  store i32 2, ptr addrspace(1) %out
  ret void
}

;--- none
; A kernel without barriers is its own region.
; RUN: lanewise-opt --passes=arrange-work-items,split-barriers --local-size=64 %s | FileCheck %s
; CHECK-NOT: @lw.region
; CHECK: ret void
; CHECK-NOT: @lw.region
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}

;--- out-of-step
; Those who pass the second barrier by are a round ahead of the others, so the group does not share the counter.
; RUN: lanewise-opt --passes=arrange-work-items,split-barriers %s | FileCheck %s --implicit-check-not=lw.keep
; CHECK: @lw.region
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @lw_barrier()
  %stops = icmp ult i32 %id, %round
  br i1 %stops, label %extra, label %latch
extra:
  call void @lw_barrier()
  store i32 %round, ptr addrspace(1) %out
  br label %latch
latch:
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
