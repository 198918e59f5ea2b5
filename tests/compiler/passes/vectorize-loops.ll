;--- own-row
; At width 1 the rounds of a loop fill a vector, though its 32-bit index might wrap. Not where work-items fill them.
; RUN: lanewise-opt --passes=arrange-work-items,list-candidates,vectorize-loops --set=few-items %s | FileCheck %s
; CHECK: load <{{[0-9]+}} x float>
; CHECK: fmul <{{[0-9]+}} x float>
; CHECK: store <{{[0-9]+}} x float>
; RUN: lanewise-opt --passes=arrange-work-items,list-candidates,vectorize-loops %s | FileCheck %s --check-prefix=LANES
; LANES-NOT: x float>
; LANES: fmul float
; LANES-NOT: x float>
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul i32 %id, %n
  %i = add i32 %row, %j
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %y = fmul float %x, %x
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %y, ptr addrspace(1) %to
  %next = add i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- sum
; A sum of floats keeps its order.
; RUN: lanewise-opt --passes=arrange-work-items,list-candidates,vectorize-loops --set=few-items %s | FileCheck %s
; CHECK: optimizations:{{.*}} vectorize-loops
; CHECK-NOT: fadd <
; CHECK: fadd float
; CHECK-NOT: fadd <
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %total, %loop ]
  %from = getelementptr float, ptr addrspace(1) %in, i32 %j
  %x = load float, ptr addrspace(1) %from
  %total = fadd float %sum, %x
  %next = add i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store float %total, ptr addrspace(1) %out
  ret void
}

;--- conditional-load
; Only with mask registers may a load stay masked: elsewhere its idle lanes can fault.
; RUN: lanewise-opt --passes=arrange-work-items,list-candidates,vectorize-loops --set=few-items %s | FileCheck %s
; CHECK-NOT: call {{.*}}@llvm.masked.load
; RUN: lanewise-opt --passes=arrange-work-items,list-candidates,vectorize-loops --set=few-items --variant=avx512 %s | FileCheck %s --check-prefix=MASKS
; MASKS: call {{.*}}@llvm.masked.load
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %latch ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %j
  %old = load i32, ptr addrspace(1) %to
  %wanted = icmp ne i32 %old, 0
  br i1 %wanted, label %copy, label %latch
copy:
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %j
  %x = load i32, ptr addrspace(1) %from
  br label %latch
latch:
  %new = phi i32 [ %x, %copy ], [ 7, %loop ]
  store i32 %new, ptr addrspace(1) %to
  %next = add nuw nsw i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
