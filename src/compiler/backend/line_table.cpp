extern "C" {
#include "compiler/backend/line_table.h"

#include "abi/diagnostics/explanation.h"
#include "compiler/target/machine.h"
}

#include <llvm-c/Disassembler.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

using namespace llvm;

namespace
{

struct Stretch {
    uint32_t line;
    std::string file;
    const char *kind;
};

void explainSection(const object::SectionRef &section, DWARFContext &lines, lw_buffer *explanation)
{
    const DILineInfoSpecifier asInSource(DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath, DINameKind::None);
    StringRef code = cantFail(section.getContents());
    LLVMDisasmContextRef disassembler = lw_create_disassembler();
    Stretch last = {0, "", nullptr};
    for (uint64_t offset = 0, size = 0; disassembler && offset < code.size(); offset += std::max<uint64_t>(size, 1)) {
        char text[256] = "";
        uint64_t address = section.getAddress() + offset;
        size = LLVMDisasmInstruction(disassembler, const_cast<uint8_t *>(code.bytes_begin()) + offset,
                                     code.size() - offset, address, text, sizeof text);
        Stretch next = {last.line, last.file, lw_touches_stack(text) ? LW_STACK_CODE : LW_PLAIN_CODE};
        /* What LLVM has hoisted or merged has no line, and counts as part of the line before it. */
        DILineInfo place =
            std::optional<DILineInfo>(lines.getLineInfoForAddress({address, section.getIndex()}, asInSource))
                .value_or(DILineInfo());
        if (place.Line)
            next = {place.Line, place.FileName, next.kind};
        else if (place.FileName == DILineInfo::BadString && lines.getNumCompileUnits())
            next = {0, "", LW_LIBRARY_CODE};
        if (std::tie(next.line, next.file, next.kind) != std::tie(last.line, last.file, last.kind))
            lw_put_remark(explanation, {next.line, next.kind, double(address), {next.file.data(), next.file.size()}});
        last = next;
    }
    lw_put_remark(explanation, {0, LW_NO_CODE, double(section.getAddress() + code.size()), {"", 0}});
    LLVMDisasmDispose(disassembler);
}

} // namespace

/* The object is fresh from the linker, so reading it cannot fail. */
void lw_explain_addresses(lw_bytes shared_object, lw_buffer *explanation)
{
    MemoryBufferRef memory({shared_object.data, shared_object.size}, "kernel");
    std::unique_ptr<object::ObjectFile> file = cantFail(object::ObjectFile::createObjectFile(memory));
    std::unique_ptr<DWARFContext> lines = DWARFContext::create(*file);
    for (const object::SectionRef &section : file->sections())
        if (cantFail(section.getName()) == ".text")
            explainSection(section, *lines, explanation);
}
