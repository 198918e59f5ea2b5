/* One spelling for the parts of Clang's interface that differ between its releases. */
#pragma once

#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace compat
{

inline bool parseArguments(clang::CompilerInstance &compiler, llvm::ArrayRef<const char *> arguments,
                           llvm::raw_ostream &log)
{
#if LLVM_VERSION_MAJOR >= 21
    clang::DiagnosticOptions defaults;
#else
    auto *defaults = new clang::DiagnosticOptions;
#endif
    clang::DiagnosticsEngine complaints(new clang::DiagnosticIDs, defaults,
                                        new clang::TextDiagnosticPrinter(log, defaults));
    return clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, complaints);
}

/* Gives the compiler its files, and the place for its messages. */
inline void connect(clang::CompilerInstance &compiler, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                    llvm::raw_ostream &log)
{
#if LLVM_VERSION_MAJOR >= 21
    auto *printer = new clang::TextDiagnosticPrinter(log, compiler.getDiagnosticOpts());
#else
    auto *printer = new clang::TextDiagnosticPrinter(log, &compiler.getDiagnosticOpts());
#endif
#if LLVM_VERSION_MAJOR >= 22
    compiler.setVirtualFileSystem(std::move(files));
    compiler.createDiagnostics(printer);
    compiler.createFileManager();
#elif LLVM_VERSION_MAJOR >= 20
    compiler.createDiagnostics(*files, printer);
    compiler.createFileManager(std::move(files));
#else
    compiler.createDiagnostics(printer);
    compiler.createFileManager(std::move(files));
#endif
}

inline bool isKernel(const clang::Decl &declaration)
{
#if LLVM_VERSION_MAJOR >= 21
    return declaration.hasAttr<clang::DeviceKernelAttr>();
#else
    return declaration.hasAttr<clang::OpenCLKernelAttr>();
#endif
}

} // namespace compat
