;--- width
; A vector has the variant's lanes.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs %s | FileCheck %s
; CHECK: fast 8x
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --variant=sse2 %s | FileCheck %s --check-prefix=SSE
; SSE: fast 4x
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --variant=avx512 %s | FileCheck %s --check-prefix=WIDE
; WIDE: fast 16x
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --set=scalar %s | FileCheck %s --check-prefix=SCALAR
; SCALAR: region 0 general 1x1x1;
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_global_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %x, ptr addrspace(1) %to
  ret void
}

;--- edges
; A row needs a general pack for its end, unless fast ones divide it.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --local-size=100 %s | FileCheck %s
; CHECK: fast {{[0-9x]+}} general
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --local-size=256 %s | FileCheck %s --check-prefix=EVEN
; EVEN: region 0 fast {{[0-9x]+}};
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @lw_local_id.32(i32 0)
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to
  ret void
}

;--- plain
; Plain code has no fast pack.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --set=plain %s | FileCheck %s
; CHECK: region 0 general
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_global_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %x, ptr addrspace(1) %to
  ret void
}

;--- consecutive
; What holds of the arguments at every call holds in the function: consecutive ids make one store, without a mask.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK: 1 wide functions
; CHECK: store <8 x i32> {{.*}}, ptr addrspace(1)
define internal void @set(ptr addrspace(1) %p, i32 %i) {
  %to = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 %i, ptr addrspace(1) %to
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @lw_local_id.32(i32 0)
  call void @set(ptr addrspace(1) %out, i32 %id)
  ret void
}

;--- disagreeing
; One call with other indices is enough to make it a scatter.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s --implicit-check-not='store <8 x i32> {{.*}} addrspace(1)'
; CHECK: 1 wide functions
; CHECK: store i32 {{.*}}, ptr addrspace(1)
define internal void @set(ptr addrspace(1) %p, i32 %i) {
  %to = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 %i, ptr addrspace(1) %to
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @lw_local_id.32(i32 0)
  call void @set(ptr addrspace(1) %out, i32 %id)
  %square = mul i32 %id, %id
  call void @set(ptr addrspace(1) %out, i32 %square)
  ret void
}

;--- divergent
; A call that only some lanes make gives the function a mask.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK: 1 wide functions
; CHECK: call void @llvm.{{masked.store|x86.avx2?.maskstore}}
define internal void @set(ptr addrspace(1) %p, i32 %i) {
  %to = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 %i, ptr addrspace(1) %to
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %is_set = icmp ne i32 %x, 0
  br i1 %is_set, label %then, label %done
then:
  call void @set(ptr addrspace(1) %out, i32 %id)
  br label %done
done:
  ret void
}

;--- no-calls
; Without calls there is nothing to plan.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs %s | FileCheck %s
; CHECK-NOT: wide functions
; CHECK: optimizations:
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
