extern "C" {
#include "compiler/frontend/clang.h"

#include "abi/dependencies.h"
#include "abi/features.h"
#include "abi/limits.h"
#include "compiler/frontend/intel_sub_groups.h"
#include "compiler/frontend/portable.h"
#include "compiler/ir/module.h"
}

#include "compiler/compat/clang.h"
#include "compiler/frontend/declarations.h"
#include "compiler/frontend/own_overloads.h"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;
using llvm::ErrorOr;
using llvm::MemoryBuffer;
namespace vfs = llvm::vfs;

namespace
{

/* Clang's own limit differs between its releases. */
constexpr unsigned MOST_BRACKETS = 256;

/* Holds the very bytes that were hashed, whatever happens to the file afterwards. */
class Snapshot final : public vfs::File
{
  public:
    Snapshot(const vfs::Status &file, std::unique_ptr<MemoryBuffer> bytes)
        : found(vfs::Status::copyWithNewSize(file, bytes->getBufferSize())), contents(std::move(bytes))
    {
    }

    ErrorOr<vfs::Status> status() override
    {
        return found;
    }

    ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &name, int64_t, bool, bool) override
    {
        return MemoryBuffer::getMemBufferCopy(contents->getBuffer(), name);
    }

    std::error_code close() override
    {
        return {};
    }

  private:
    vfs::Status found;
    std::unique_ptr<MemoryBuffer> contents;
};

/* The real files, with a note of each one that is read or missed. */
class RecordedFiles final : public vfs::ProxyFileSystem
{
  public:
    explicit RecordedFiles(lw_buffer *notes) : ProxyFileSystem(vfs::getRealFileSystem()), dependencies(notes)
    {
    }

    ErrorOr<vfs::Status> status(const Twine &path) override
    {
        ErrorOr<vfs::Status> found = ProxyFileSystem::status(path);
        if (!found)
            lw_depend_on_absence(dependencies, path.str().c_str());
        return found;
    }

    ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override
    {
        ErrorOr<vfs::Status> found = status(path);
        if (!found)
            return found.getError();
        ErrorOr<std::unique_ptr<MemoryBuffer>> contents = read(path, *found);
        if (!contents) {
            lw_depend_on_moment(dependencies);
            return contents.getError();
        }
        lw_depend_on_file(dependencies, path.str().c_str(),
                          {(*contents)->getBufferStart(), (*contents)->getBufferSize()});
        return std::make_unique<Snapshot>(*found, std::move(*contents));
    }

  private:
    /* A pipe or a device might never end. */
    static ErrorOr<std::unique_ptr<MemoryBuffer>> read(const Twine &path, const vfs::Status &found)
    {
        if (!found.isRegularFile())
            return found.isDirectory() ? std::make_error_code(std::errc::is_a_directory)
                                       : std::make_error_code(std::errc::not_supported);
        if (found.getSize() > LW_MAX_SOURCE_BYTES)
            return std::make_error_code(std::errc::file_too_large);
        return MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
    }

    lw_buffer *dependencies;
};

class ClockWatcher final : public PPCallbacks
{
  public:
    explicit ClockWatcher(lw_buffer *notes) : dependencies(notes)
    {
    }

    void MacroExpands(const Token &token, const MacroDefinition &, SourceRange, const MacroArgs *) override
    {
        StringRef name = token.getIdentifierInfo()->getName();
        if (name == "__DATE__" || name == "__TIME__" || name == "__TIMESTAMP__")
            lw_depend_on_moment(dependencies);
    }

  private:
    lw_buffer *dependencies;
};

/* Clang warns of the pragma of an extension that it takes to need none, or to be for a later OpenCL C. */
class PragmaWatcher final : public PPCallbacks
{
  public:
    explicit PragmaWatcher(DiagnosticsEngine &engine) : diagnostics(engine)
    {
    }

    void PragmaOpenCLExtension(SourceLocation place, const IdentifierInfo *name, SourceLocation end, unsigned) override
    {
        const lw_feature *offered = lw_extensions;
        while (offered->name && name->getName() != offered->name)
            offered++;
        if (!offered->name)
            return;
        diagnostics.pushMappings(place);
        for (unsigned warning : {diag::warn_pragma_unknown_extension, diag::warn_pragma_unsupported_extension})
            diagnostics.setSeverity(warning, diag::Severity::Ignored, place);
        diagnostics.popMappings(end);
    }

  private:
    DiagnosticsEngine &diagnostics;
};

/* C allows it, and x86 has no instructions for the 128 bits that Clang would choose. */
void makeLongDoubleDouble(TargetInfo &target)
{
    target.LongDoubleWidth = target.DoubleWidth;
    target.LongDoubleAlign = target.DoubleAlign;
    target.LongDoubleFormat = target.DoubleFormat;
}

void annotateFunctions(CodeGenerator &generator)
{
    for (llvm::Function &function : *generator.GetModule()) {
        const auto *source = dyn_cast_or_null<FunctionDecl>(generator.GetDeclForMangledName(function.getName()));
        if (!source)
            continue;
        if (lw_is_kernel_function(wrap(&function)))
            lw_describe_floats(*source, function);
        if (function.isDeclaration() && function.getName().contains(LW_INTEL_SUB_GROUP_PREFIX))
            function.addFnAttr(LW_INTEL_SUB_GROUP_ATTRIBUTE, "true");
        if (function.isDeclaration() && source->isImplicit()) {
            function.addFnAttr(LW_IMPLICIT_ATTRIBUTE, "true");
            lw_restore_event_symbol(function);
        }
    }
}

class Compilation final : public EmitLLVMOnlyAction
{
  public:
    Compilation(llvm::LLVMContext *context, const lw_clang_job &given) : EmitLLVMOnlyAction(context), job(given)
    {
    }

    bool BeginSourceFileAction(CompilerInstance &compiler) override
    {
        compiler.getPreprocessor().addPPCallbacks(std::make_unique<ClockWatcher>(job.dependencies));
        compiler.getPreprocessor().addPPCallbacks(std::make_unique<PragmaWatcher>(compiler.getDiagnostics()));
        compiler.getLangOpts().BracketDepth = MOST_BRACKETS;
        makeLongDoubleDouble(compiler.getTarget());
        compiler.getLangOpts().OpenCLGenericAddressSpace |= job.generic_pointers;
        if (job.builtins_shown)
            lw_show_overloaded_builtins(compiler, job.builtins_shown);
        return EmitLLVMOnlyAction::BeginSourceFileAction(compiler);
    }

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef file) override
    {
        if (!job.language->is_cxx)
            lw_make_events_pointers(compiler.getASTContext());
        std::vector<std::unique_ptr<ASTConsumer>> consumers;
        consumers.push_back(lw_mend_declarations());
        consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(compiler, file));
        return consumers.back() ? std::make_unique<MultiplexConsumer>(std::move(consumers)) : nullptr;
    }

    void EndSourceFileAction() override
    {
        CodeGenerator *generator = getCompilerInstance().hasASTConsumer() ? getCodeGenerator() : nullptr;
        if (generator && generator->GetModule())
            annotateFunctions(*generator);
        EmitLLVMOnlyAction::EndSourceFileAction();
    }

  private:
    const lw_clang_job &job;
};

/* Even a source with no name must be a file, or Clang crashes at #embed. */
const char *nameOf(const lw_input &input)
{
    return *input.name ? input.name : "<source>";
}

IntrusiveRefCntPtr<vfs::FileSystem> filesOf(const lw_clang_job &job)
{
    auto files = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(new RecordedFiles(job.dependencies));
    auto given = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    files->pushOverlay(given);
    for (ArrayRef inputs : {ArrayRef(job.own_headers, job.own_header_count), ArrayRef(job.inputs, job.input_count)})
        for (const lw_input &input : inputs)
            given->addFile(nameOf(input), 0,
                           MemoryBuffer::getMemBuffer({input.contents.data, input.contents.size}, nameOf(input)));
    return files;
}

bool configure(CompilerInstance &compiler, const lw_clang_job &job, raw_ostream &log)
{
    std::vector<const char *> arguments;
    for (size_t at = 0; at < job.arguments.size; at += strlen(arguments.back()) + 1)
        arguments.push_back(job.arguments.data + at);
    if (!compat::parseArguments(compiler, arguments, log))
        return false;
    InputKind language(job.language->is_cxx ? Language::OpenCLCXX : Language::OpenCL);
    compiler.getFrontendOpts().Inputs = {FrontendInputFile(nameOf(job.inputs[0]), language)};
    compiler.setVerboseOutputStream(log);
    compat::connect(compiler, filesOf(job), log);
    return true;
}

} // namespace

LLVMModuleRef lw_run_clang(LLVMContextRef context, const lw_clang_job *job)
{
    std::string messages;
    llvm::raw_string_ostream log(messages);
    CompilerInstance compiler;
    Compilation compilation(llvm::unwrap(context), *job);
    bool compiled = configure(compiler, *job, log) && compiler.ExecuteAction(compilation);
    lw_buffer_append(job->log, messages.data(), messages.size());
    return compiled ? wrap(compilation.takeModule().release()) : nullptr;
}
