;--- spin
; A loop that polls gets a pause before its poll.
; RUN: lanewise-opt --passes=find-waits %s | FileCheck %s
; CHECK: call void @lw.pause
; CHECK: load atomic
define spir_kernel void @k(ptr addrspace(1) %flag) {
entry:
  br label %spin
spin:
  %seen = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %spin, label %done
done:
  ret void
}

;--- counted
; A loop whose end depends on no poll needs none.
; RUN: lanewise-opt --passes=find-waits %s | FileCheck %s
; CHECK: kernel k:
; CHECK-NOT: lw.pause
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %counter, i32 %n) {
entry:
  br label %draw
draw:
  %i = phi i32 [ 0, %entry ], [ %next, %draw ]
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %ticket
  store i32 %i, ptr addrspace(1) %to
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %draw, label %done
done:
  ret void
}

;--- retry
; Nor does one that goes round only when another has won the race.
; RUN: lanewise-opt --passes=find-waits %s | FileCheck %s
; CHECK: kernel k:
; CHECK-NOT: lw.pause
define spir_kernel void @k(ptr addrspace(1) %p) {
entry:
  br label %retry
retry:
  %old = phi i32 [ 0, %entry ], [ %seen, %retry ]
  %new = mul i32 %old, 3
  %pair = cmpxchg ptr addrspace(1) %p, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %pair, 0
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %done, label %retry
done:
  ret void
}

;--- retry-in-vector
; The word that a retry expects may be a component of a vector.
; RUN: lanewise-opt --passes=find-waits %s | FileCheck %s
; CHECK: kernel k:
; CHECK-NOT: lw.pause
define spir_kernel void @k(ptr addrspace(1) %cell, <2 x i32> %first) {
entry:
  br label %retry
retry:
  %both = phi <2 x i32> [ %first, %entry ], [ %next, %retry ]
  %old = extractelement <2 x i32> %both, i64 0
  %new = mul i32 %old, 3
  %pair = cmpxchg ptr addrspace(1) %cell, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %pair, 0
  %next = insertelement <2 x i32> %both, i32 %seen, i64 0
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %done, label %retry
done:
  ret void
}
