;--- signed
; For the notes of `check --all`, a signed sum stays known as one after its flag is gone.
; RUN: lanewise-opt --passes=mark-source,define-values --set=checked --set=notes %s | FileCheck %s
; CHECK: add i32 %a, %b, {{.*}}!lw.signed
; CHECK-NOT: !lw.signed
; RUN: lanewise-opt --passes=mark-source --set=checked %s | FileCheck %s --check-prefix=PLAIN
; PLAIN-NOT: !lw.signed
define spir_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) !dbg !3 {
  %signed = add nsw i32 %a, %b, !dbg !4
  %unsigned = add i32 %signed, %b, !dbg !4
  store i32 %unsigned, ptr addrspace(1) %out
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "k.cl", directory: "")
!3 = distinct !DISubprogram(name: "k", file: !2, type: !DISubroutineType(types: !{}), unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
