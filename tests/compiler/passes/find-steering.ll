;--- kinds
; A stride, a bound and a divisor are worth binding. An offset and a value that is only stored are not.
; RUN: lanewise-opt --passes=find-steering %s | FileCheck %s
; CHECK: kernel k: stride steers; bound steers; divisor divides; optimizations
define spir_kernel void @k(ptr addrspace(1) %out, i32 %offset, i32 %stride, i32 %bound, i32 %divisor, i32 %value) {
  %x = load i32, ptr addrspace(1) %out
  %last = add i32 %bound, -1
  %inside = icmp slt i32 %x, %last
  %row = udiv i32 %x, %divisor
  %scaled = mul i32 %x, %stride
  %index = add i32 %x, %offset
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %value, ptr addrspace(1) %place
  ret void
}
