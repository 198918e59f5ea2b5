;--- arithmetic
; What differs among lanes becomes a vector, and what does not stays a scalar.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK-NOT: fmul <
; CHECK: fmul float
; CHECK: fadd <8 x float>
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, float %by) {
  %id = call i32 @lw_local_id.32(i32 0)
  %from = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %from
  %square = fmul float %by, %by
  %sum = fadd float %x, %square
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %sum, ptr addrspace(1) %to
  ret void
}

;--- scalar
; One address is one load.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK-NOT: load <8 x float>
; CHECK: load float, ptr addrspace(1)
; CHECK-NOT: load {{.*}}float
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_local_id.32(i32 0)
  %x = load float, ptr addrspace(1) %in
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %x, ptr addrspace(1) %to
  ret void
}

;--- contiguous
; Neighbours are one vector, which needs no mask or shuffle.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK: 0 gathers
; CHECK: [[X:%.*]] = load <8 x float>, ptr addrspace(1)
; CHECK: store <8 x float> [[X]], ptr addrspace(1)
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_local_id.32(i32 0)
  %from = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %x, ptr addrspace(1) %to
  ret void
}

;--- reversed
; A falling index is a vector and a shuffle.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK: [[X:%.*]] = load <8 x float>, ptr addrspace(1)
; CHECK: shufflevector <8 x float> [[X]], {{.*}} <i32 7, i32 6,
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) {
  %id = call i32 @lw_local_id.32(i32 0)
  %i = sub i32 %n, %id
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %x, ptr addrspace(1) %to
  ret void
}

;--- masked
; Idle lanes store nothing: by a mask where the CPU has one, or else one by one.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK: call void @llvm.masked.store.v8f32
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 --variant=sse2 %s | FileCheck %s --check-prefix=SSE
; SSE-NOT: @llvm.masked
; SSE: store float
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_local_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %on = icmp ne i32 %x, 0
  br i1 %on, label %then, label %done
then:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float 1.0, ptr addrspace(1) %to
  br label %done
done:
  ret void
}

;--- uniform-branch
; A branch that all lanes take together needs no mask.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK-NOT: @llvm.masked
; CHECK: store <8 x float>
; CHECK-NOT: @llvm.masked
define spir_kernel void @k(ptr addrspace(1) %out, i1 %on) {
  %id = call i32 @lw_local_id.32(i32 0)
  br i1 %on, label %then, label %done
then:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float 1.0, ptr addrspace(1) %to
  br label %done
done:
  ret void
}

;--- gather
; An index from memory is a gather, which only AVX-512 leaves to an instruction.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=16 --variant=avx512 %s | FileCheck %s
; CHECK: 1 gathers
; CHECK: call <16 x float> @llvm.masked.gather
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s --check-prefix=AVX2
; AVX2: 1 gathers
; AVX2-NOT: @llvm.masked.gather
; AVX2-COUNT-8: load float, ptr addrspace(1)
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_local_id.32(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %i = load i32, ptr addrspace(1) %at
  %from = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %x, ptr addrspace(1) %to
  ret void
}

;--- scatter
; A scatter is a store for each lane.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=8 %s | FileCheck %s
; CHECK: 1 gathers and scatters
; CHECK-COUNT-8: store float
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_local_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(1) %out, i32 %x
  store float 1.0, ptr addrspace(1) %to
  ret void
}

;--- masked-scatter
; AVX-512 has an instruction for a scatter under a mask. AVX2 goes lane by lane.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=16 --variant=avx512 %s | FileCheck %s
; CHECK: call void @llvm.masked.scatter.v16i32
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=16 %s | FileCheck %s --check-prefix=AVX2 --implicit-check-not=masked.scatter
; AVX2: store i32 {{.*}}, ptr addrspace(1)
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %i = load i32, ptr addrspace(1) %from
  %is_inside = icmp ult i32 %i, 100
  br i1 %is_inside, label %then, label %done
then:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 1, ptr addrspace(1) %to
  br label %done
done:
  ret void
}

;--- masked-scatter-of-bytes
; The instruction takes no elements below 32 bits.
; RUN: lanewise-opt --passes=arrange-work-items:widen --local-size=16 --variant=avx512 %s | FileCheck %s --implicit-check-not=masked.scatter
; CHECK: store i8 {{.*}}, ptr addrspace(1)
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @lw_local_id.32(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %i = load i32, ptr addrspace(1) %from
  %is_inside = icmp ult i32 %i, 100
  br i1 %is_inside, label %then, label %done
then:
  %to = getelementptr i8, ptr addrspace(1) %out, i32 %i
  store i8 1, ptr addrspace(1) %to
  br label %done
done:
  ret void
}

;--- local-atomic-in-call
; An atomic on local memory is plain also in a function that stays scalar.
; RUN: lanewise-opt --plan=1 --passes=arrange-work-items:widen %s | FileCheck %s --implicit-check-not=atomicrmw
; CHECK: define {{.*}} @count
; CHECK: store i32
define void @count(ptr addrspace(3) %bin) noinline {
  %old = atomicrmw add ptr addrspace(3) %bin, i32 1 monotonic
  ret void
}

@bins = internal addrspace(3) global [256 x i32] undef
define spir_kernel void @k() {
  call void @count(ptr addrspace(3) @bins)
  ret void
}
