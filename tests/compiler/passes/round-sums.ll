;--- relaxed
; A relaxed sum along a work-item's own row gets parts.
; RUN: lanewise-opt --passes=define-values,round-sums --variant=avx2 %s | FileCheck %s
; CHECK: alloca [16 x float]
declare float @llvm.fmuladd.f32(float, float, float)
define spir_kernel void @k(ptr addrspace(1) %data, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %first = mul i32 %id, %n
  %end = add i32 %first, %n
  br label %test
test:
  %j = phi i32 [ %first, %entry ], [ %next, %body ]
  %sum = phi float [ 0.0, %entry ], [ %new, %body ]
  %more = icmp slt i32 %j, %end
  br i1 %more, label %body, label %done
body:
  %at = getelementptr float, ptr addrspace(1) %data, i32 %j
  %x = load float, ptr addrspace(1) %at
  %new = call reassoc float @llvm.fmuladd.f32(float %x, float %x, float %sum)
  %next = add i32 %j, 1
  br label %test
done:
  store float %sum, ptr addrspace(1) %data
  ret void
}

;--- strict
; Another keeps its order, and is not fused.
; RUN: lanewise-opt --passes=define-values,round-sums --variant=avx2 %s | FileCheck %s
; CHECK-NOT: alloca
; CHECK: fmul float %x, %x
declare float @llvm.fmuladd.f32(float, float, float)
define spir_kernel void @k(ptr addrspace(1) %data, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %first = mul i32 %id, %n
  %end = add i32 %first, %n
  br label %test
test:
  %j = phi i32 [ %first, %entry ], [ %next, %body ]
  %sum = phi float [ 0.0, %entry ], [ %new, %body ]
  %more = icmp slt i32 %j, %end
  br i1 %more, label %body, label %done
body:
  %at = getelementptr float, ptr addrspace(1) %data, i32 %j
  %x = load float, ptr addrspace(1) %at
  %new = call float @llvm.fmuladd.f32(float %x, float %x, float %sum)
  %next = add i32 %j, 1
  br label %test
done:
  store float %sum, ptr addrspace(1) %data
  ret void
}

;--- side-by-side
; Work-items that read side by side are the better lanes.
; RUN: lanewise-opt --passes=define-values,round-sums --variant=avx2 %s | FileCheck %s
; CHECK-NOT: alloca
; CHECK: call float @llvm.fma
declare float @llvm.fmuladd.f32(float, float, float)
define spir_kernel void @k(ptr addrspace(1) %data, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %first = add i32 %id, %n
  %end = add i32 %first, %n
  br label %test
test:
  %j = phi i32 [ %first, %entry ], [ %next, %body ]
  %sum = phi float [ 0.0, %entry ], [ %new, %body ]
  %more = icmp slt i32 %j, %end
  br i1 %more, label %body, label %done
body:
  %at = getelementptr float, ptr addrspace(1) %data, i32 %j
  %x = load float, ptr addrspace(1) %at
  %new = call reassoc float @llvm.fmuladd.f32(float %x, float %x, float %sum)
  %next = add i32 %j, 1
  br label %test
done:
  store float %sum, ptr addrspace(1) %data
  ret void
}
