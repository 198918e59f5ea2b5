;--- marked
; A small function is inlined though it is marked, and so is what it calls. Not in plain code, which is for debuggers.
; RUN: lanewise-opt --passes=inline-calls,inline-small-calls %s | FileCheck %s --implicit-check-not=@at --implicit-check-not=@row
; CHECK: define {{.*}} @k(
; CHECK-NEXT: mul i32 %y, %width
; RUN: lanewise-opt --passes=inline-calls,inline-small-calls --set=plain %s | FileCheck %s --check-prefix=PLAIN
; PLAIN: call i32 @at(
define internal i32 @row(i32 %y, i32 %width) "lanewise-noinline"="true" {
  %start = mul i32 %y, %width
  ret i32 %start
}
define internal i32 @at(i32 %x, i32 %y, i32 %width) "lanewise-noinline"="true" {
  %start = call i32 @row(i32 %y, i32 %width)
  %i = add i32 %start, %x
  ret i32 %i
}
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x, i32 %y, i32 %width) {
  %i = call i32 @at(i32 %x, i32 %y, i32 %width)
  store i32 %i, ptr addrspace(1) %out
  ret void
}

;--- tree
; Small functions grow as their callees are inlined, so a tree with 1,296 leaves keeps calls.
; RUN: lanewise-opt --passes=inline-calls,inline-small-calls %s | FileCheck %s --implicit-check-not=@f0
; CHECK: call i32 @f3(
define internal i32 @f0(i32 %x) "lanewise-noinline"="true" {
  %y = mul i32 %x, %x
  ret i32 %y
}
define internal i32 @f1(i32 %x0) "lanewise-noinline"="true" {
  %x1 = call i32 @f0(i32 %x0)
  %x2 = call i32 @f0(i32 %x1)
  %x3 = call i32 @f0(i32 %x2)
  %x4 = call i32 @f0(i32 %x3)
  %x5 = call i32 @f0(i32 %x4)
  %x6 = call i32 @f0(i32 %x5)
  ret i32 %x6
}
define internal i32 @f2(i32 %x0) "lanewise-noinline"="true" {
  %x1 = call i32 @f1(i32 %x0)
  %x2 = call i32 @f1(i32 %x1)
  %x3 = call i32 @f1(i32 %x2)
  %x4 = call i32 @f1(i32 %x3)
  %x5 = call i32 @f1(i32 %x4)
  %x6 = call i32 @f1(i32 %x5)
  ret i32 %x6
}
define internal i32 @f3(i32 %x0) "lanewise-noinline"="true" {
  %x1 = call i32 @f2(i32 %x0)
  %x2 = call i32 @f2(i32 %x1)
  %x3 = call i32 @f2(i32 %x2)
  %x4 = call i32 @f2(i32 %x3)
  %x5 = call i32 @f2(i32 %x4)
  %x6 = call i32 @f2(i32 %x5)
  ret i32 %x6
}
define internal i32 @f4(i32 %x0) "lanewise-noinline"="true" {
  %x1 = call i32 @f3(i32 %x0)
  %x2 = call i32 @f3(i32 %x1)
  %x3 = call i32 @f3(i32 %x2)
  %x4 = call i32 @f3(i32 %x3)
  %x5 = call i32 @f3(i32 %x4)
  %x6 = call i32 @f3(i32 %x5)
  ret i32 %x6
}
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %x = call i32 @f4(i32 %n)
  store i32 %x, ptr addrspace(1) %out
  ret void
}
