;--- doubles
; Eight doubles in eight lanes would take all 16 registers. AVX-512 has room for them.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs %s | FileCheck %s
; CHECK: general 4x
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs --variant=avx512 %s | FileCheck %s --check-prefix=ROOMY
; ROOMY: general 16x
define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %c = sitofp i32 %id to double
  %start = insertelement <8 x double> zeroinitializer, double %c, i32 0
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi <8 x double> [ %start, %entry ], [ %new, %loop ]
  %turned = shufflevector <8 x double> %x, <8 x double> poison,
                          <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 0>
  %new = fadd <8 x double> %x, %turned
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %y = extractelement <8 x double> %new, i32 0
  %to = getelementptr double, ptr addrspace(1) %out, i32 %id
  store double %y, ptr addrspace(1) %to
  ret void
}

;--- floats
; Half the lanes would save floats no register.
; RUN: lanewise-opt --passes=arrange-work-items:plan-packs %s | FileCheck %s
; CHECK: general 8x
define spir_kernel void @k(ptr addrspace(1) noalias %out, i32 %n) {
entry:
  %id = call i32 @lw_global_id.32(i32 0)
  %c = sitofp i32 %id to float
  %start = insertelement <8 x float> zeroinitializer, float %c, i32 0
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi <8 x float> [ %start, %entry ], [ %new, %loop ]
  %turned = shufflevector <8 x float> %x, <8 x float> poison,
                          <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 0>
  %new = fadd <8 x float> %x, %turned
  %next = add i32 %j, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %y = extractelement <8 x float> %new, i32 0
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %y, ptr addrspace(1) %to
  ret void
}
