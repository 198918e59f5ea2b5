;--- grid
; Each element becomes a work-item.
; RUN: lanewise-opt --passes=spread-loops %s | FileCheck %s
; CHECK: optimizations:{{.*}} spread-loops
; CHECK-NOT: phi
; CHECK-NOT: icmp
define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %size = call i32 @lw_global_size.32(i32 0)
  br label %test
test:
  %i = phi i32 [ %id, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %end
body:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %i, ptr addrspace(1) %at
  %next = add i32 %i, %size
  br label %test
end:
  ret void
}

;--- own-id
; The value tells which work-item had the element.
; RUN: lanewise-opt --passes=spread-loops %s | FileCheck %s --implicit-check-not=spread-loops
; CHECK: phi
define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %size = call i32 @lw_global_size.32(i32 0)
  br label %test
test:
  %i = phi i32 [ %id, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %end
body:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %id, ptr addrspace(1) %at
  %next = add i32 %i, %size
  br label %test
end:
  ret void
}

;--- groups
; The members of a group take turns in its block.
; RUN: lanewise-opt --passes=spread-loops --local-size=8 %s | FileCheck %s
; CHECK: optimizations:{{.*}} spread-loops
; CHECK-NOT: call {{.*}}@lw_group_id
define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %each) {
entry:
  %group = call i32 @lw_group_id.32(i32 0)
  %member = call i32 @lw_local_id.32(i32 0)
  %first = mul i32 %group, %each
  br label %test
test:
  %k = phi i32 [ %member, %entry ], [ %next, %body ]
  %more = icmp slt i32 %k, %each
  br i1 %more, label %body, label %end
body:
  %i = add i32 %first, %k
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %i, ptr addrspace(1) %at
  %next = add i32 %k, 8
  br label %test
end:
  ret void
}

;--- alternatives-in-place
; An argument picks one of two loops, whose arrays may be the same.
; RUN: lanewise-opt --passes=spread-loops --clear=distinct %s | FileCheck %s
; CHECK: optimizations:{{.*}} spread-loops
; CHECK-NOT: phi
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n, i32 %clears) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %size = call i32 @lw_global_size.32(i32 0)
  %copies = icmp eq i32 %clears, 0
  br i1 %copies, label %copy.test, label %clear.test
copy.test:
  %i = phi i32 [ %id, %entry ], [ %i.next, %copy ]
  %i.more = icmp slt i32 %i, %n
  br i1 %i.more, label %copy, label %end
copy:
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  %value = load i32, ptr addrspace(1) %from
  store i32 %value, ptr addrspace(1) %to
  %i.next = add i32 %i, %size
  br label %copy.test
clear.test:
  %j = phi i32 [ %id, %entry ], [ %j.next, %clear ]
  %j.more = icmp slt i32 %j, %n
  br i1 %j.more, label %clear, label %end
clear:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %j
  store i32 0, ptr addrspace(1) %at
  %j.next = add i32 %j, %size
  br label %clear.test
end:
  ret void
}
