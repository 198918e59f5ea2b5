;--- sparse-row
; A loop over a sparse row runs as scalar code, but for a contest's rival.
; RUN: lanewise-opt --passes=arrange-work-items,index-pointers,split-barriers,outline-loops %s | FileCheck %s
; RUN: lanewise-opt --plan=8x1x1-k --passes=arrange-work-items,index-pointers,split-barriers,outline-loops %s | FileCheck %s --check-prefix=RIVAL
; CHECK: call {{.*}} @lw.loop
; RIVAL-NOT: @lw.loop
; RIVAL: ret void
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %row = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %first = load i32, ptr addrspace(1) %row
  %after = getelementptr i32, ptr addrspace(1) %row, i32 1
  %end = load i32, ptr addrspace(1) %after
  br label %loop
loop:
  %j = phi i32 [ %first, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %j
  %column = load i32, ptr addrspace(1) %at
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %column
  %x = load i32, ptr addrspace(1) %from
  %total = add i32 %sum, %x
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %total, ptr addrspace(1) %to
  ret void
}

;--- arithmetic
; A loop of arithmetic stays in lanes, though they leave it at different times.
; RUN: lanewise-opt --passes=arrange-work-items,index-pointers,split-barriers,outline-loops %s | FileCheck %s
; CHECK-NOT: @lw.loop
; CHECK: ret void
define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %square = mul i32 %sum, %sum
  %mixed = xor i32 %square, %id
  %cube = mul i32 %mixed, %sum
  %total = add i32 %cube, %j
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %id
  br i1 %more, label %loop, label %done
done:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %total, ptr addrspace(1) %to
  ret void
}

;--- merge
; A merge stays in lanes: alone, each round would wait for the comparison of the last.
; RUN: lanewise-opt --passes=arrange-work-items,index-pointers,split-barriers,outline-loops %s | FileCheck %s
; CHECK-NOT: @lw.loop
; CHECK: ret void
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %run) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %pair = shl i32 %run, 1
  %start = mul i32 %id, %pair
  %middle = add i32 %start, %run
  %end = add i32 %middle, %run
  br label %loop
loop:
  %a = phi i32 [ %start, %entry ], [ %next_a, %loop ]
  %b = phi i32 [ %middle, %entry ], [ %next_b, %loop ]
  %to = phi i32 [ %start, %entry ], [ %next_to, %loop ]
  %at_a = getelementptr float, ptr addrspace(1) %in, i32 %a
  %x = load float, ptr addrspace(1) %at_a
  %at_b = getelementptr float, ptr addrspace(1) %in, i32 %b
  %y = load float, ptr addrspace(1) %at_b
  %first = fcmp ole float %x, %y
  %second = xor i1 %first, true
  %least = select i1 %first, float %x, float %y
  %place = getelementptr float, ptr addrspace(1) %out, i32 %to
  store float %least, ptr addrspace(1) %place
  %step_a = zext i1 %first to i32
  %step_b = zext i1 %second to i32
  %next_a = add i32 %a, %step_a
  %next_b = add i32 %b, %step_b
  %next_to = add i32 %to, 1
  %more_a = icmp slt i32 %next_a, %middle
  %more_b = icmp slt i32 %next_b, %end
  %more = and i1 %more_a, %more_b
  br i1 %more, label %loop, label %done
done:
  ret void
}
