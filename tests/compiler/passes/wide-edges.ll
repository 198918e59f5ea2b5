;--- guarded-chain
; Where a guess may fail before a chain, the general pack has several vectors too.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs %s | FileCheck %s
; CHECK: general 8x{{[24]}}x1
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
start:
  %id = call i32 @lw_global_id.32(i32 0)
  %inside = icmp slt i32 %id, %n
  br i1 %inside, label %entry, label %end
entry:
  %c = sitofp i32 %id to float
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi float [ 0.0, %entry ], [ %new, %loop ]
  %square = fmul float %x, %x
  %new = fadd float %square, %c
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %new, ptr addrspace(1) %to
  br label %end
end:
  ret void
}

;--- no-guess
; Without a guess it only takes the ends of rows, and is one vector.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs %s | FileCheck %s
; CHECK: general 8x1x1
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %c = sitofp i32 %id to float
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi float [ 0.0, %entry ], [ %new, %loop ]
  %square = fmul float %x, %x
  %new = fadd float %square, %c
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %new, ptr addrspace(1) %to
  ret void
}
