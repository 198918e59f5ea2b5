;--- grid-stride
; The rounds that all lanes make have whole stores, and the last ones masked stores.
; RUN: lanewise-opt --variant=avx512 --plan=16x1x1 --passes=arrange-work-items:widen %s | FileCheck %s
; CHECK-DAG: store <16 x i32>
; CHECK-DAG: @llvm.masked.store
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n, i32 %step) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  br label %loop
loop:
  %i = phi i32 [ %id, %entry ], [ %next, %loop ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %n, ptr addrspace(1) %to
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- uneven
; Where the data say how long each lane stays, the first would leave too soon.
; RUN: lanewise-opt --passes=arrange-work-items,index-pointers,split-barriers,unmask-loops %s | FileCheck %s
; CHECK-NOT: any_lane
; CHECK: ret void
define spir_kernel void @k(ptr addrspace(1) %out, i32 %step) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %n = load i32, ptr addrspace(1) %own
  br label %loop
loop:
  %i = phi i32 [ %id, %entry ], [ %next, %loop ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %n, ptr addrspace(1) %to
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
