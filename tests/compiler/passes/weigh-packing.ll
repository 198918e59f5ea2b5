;--- copy
; A copy of vectors stays as it is written, if they fill the registers.
; RUN: lanewise-opt --passes=arrange-work-items:weigh-packing,place-local:choose-plan %s | FileCheck %s
; CHECK: one work-item at a time
; RUN: lanewise-opt --passes=arrange-work-items:weigh-packing,place-local:choose-plan --variant=avx512 %s | FileCheck %s --check-prefix=WIDER
; WIDER: kernel k:
; WIDER-NOT: one work-item at a time
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_global_id.32(i32 0)
  %from = getelementptr <8 x float>, ptr addrspace(1) %in, i32 %id
  %x = load <8 x float>, ptr addrspace(1) %from
  %to = getelementptr <8 x float>, ptr addrspace(1) %out, i32 %id
  store <8 x float> %x, ptr addrspace(1) %to
  ret void
}

;--- permute
; A shuffle by a mask is one instruction for a work-item alone.
; RUN: lanewise-opt --passes=arrange-work-items:weigh-packing,place-local:choose-plan %s | FileCheck %s
; CHECK: one work-item at a time
define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @lw_global_id.32(i32 0)
  %from = getelementptr <16 x i8>, ptr addrspace(1) %in, i32 %id
  %to = getelementptr <16 x i8>, ptr addrspace(1) %out, i32 %id
  %x = load <16 x i8>, ptr addrspace(1) %from
  %mask = load <16 x i8>, ptr addrspace(1) %to
  %index0 = extractelement <16 x i8> %mask, i64 0
  %pick0 = extractelement <16 x i8> %x, i8 %index0
  %y0 = insertelement <16 x i8> poison, i8 %pick0, i64 0
  %index1 = extractelement <16 x i8> %mask, i64 1
  %pick1 = extractelement <16 x i8> %x, i8 %index1
  %y1 = insertelement <16 x i8> %y0, i8 %pick1, i64 1
  %index2 = extractelement <16 x i8> %mask, i64 2
  %pick2 = extractelement <16 x i8> %x, i8 %index2
  %y2 = insertelement <16 x i8> %y1, i8 %pick2, i64 2
  %index3 = extractelement <16 x i8> %mask, i64 3
  %pick3 = extractelement <16 x i8> %x, i8 %index3
  %y3 = insertelement <16 x i8> %y2, i8 %pick3, i64 3
  %index4 = extractelement <16 x i8> %mask, i64 4
  %pick4 = extractelement <16 x i8> %x, i8 %index4
  %y4 = insertelement <16 x i8> %y3, i8 %pick4, i64 4
  %index5 = extractelement <16 x i8> %mask, i64 5
  %pick5 = extractelement <16 x i8> %x, i8 %index5
  %y5 = insertelement <16 x i8> %y4, i8 %pick5, i64 5
  %index6 = extractelement <16 x i8> %mask, i64 6
  %pick6 = extractelement <16 x i8> %x, i8 %index6
  %y6 = insertelement <16 x i8> %y5, i8 %pick6, i64 6
  %index7 = extractelement <16 x i8> %mask, i64 7
  %pick7 = extractelement <16 x i8> %x, i8 %index7
  %y7 = insertelement <16 x i8> %y6, i8 %pick7, i64 7
  %index8 = extractelement <16 x i8> %mask, i64 8
  %pick8 = extractelement <16 x i8> %x, i8 %index8
  %y8 = insertelement <16 x i8> %y7, i8 %pick8, i64 8
  %index9 = extractelement <16 x i8> %mask, i64 9
  %pick9 = extractelement <16 x i8> %x, i8 %index9
  %y9 = insertelement <16 x i8> %y8, i8 %pick9, i64 9
  %index10 = extractelement <16 x i8> %mask, i64 10
  %pick10 = extractelement <16 x i8> %x, i8 %index10
  %y10 = insertelement <16 x i8> %y9, i8 %pick10, i64 10
  %index11 = extractelement <16 x i8> %mask, i64 11
  %pick11 = extractelement <16 x i8> %x, i8 %index11
  %y11 = insertelement <16 x i8> %y10, i8 %pick11, i64 11
  %index12 = extractelement <16 x i8> %mask, i64 12
  %pick12 = extractelement <16 x i8> %x, i8 %index12
  %y12 = insertelement <16 x i8> %y11, i8 %pick12, i64 12
  %index13 = extractelement <16 x i8> %mask, i64 13
  %pick13 = extractelement <16 x i8> %x, i8 %index13
  %y13 = insertelement <16 x i8> %y12, i8 %pick13, i64 13
  %index14 = extractelement <16 x i8> %mask, i64 14
  %pick14 = extractelement <16 x i8> %x, i8 %index14
  %y14 = insertelement <16 x i8> %y13, i8 %pick14, i64 14
  %index15 = extractelement <16 x i8> %mask, i64 15
  %pick15 = extractelement <16 x i8> %x, i8 %index15
  %y15 = insertelement <16 x i8> %y14, i8 %pick15, i64 15
  store <16 x i8> %y15, ptr addrspace(1) %to
  ret void
}
