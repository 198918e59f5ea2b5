#include "compiler/program/bitcode.h"

#include "compiler/compat/llvm.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>

static LLVMMemoryBufferRef borrow(struct lw_bytes bytes)
{
    return LLVMCreateMemoryBufferWithMemoryRange(bytes.data, bytes.size, "program", false);
}

LLVMModuleRef lw_open_bitcode(LLVMContextRef context, struct lw_bytes bitcode)
{
    LLVMModuleRef module;
    return LLVMGetBitcodeModuleInContext2(context, borrow(bitcode), &module) ? NULL : module;
}

LLVMModuleRef lw_read_bitcode(LLVMContextRef context, struct lw_bytes bitcode)
{
    LLVMModuleRef module = lw_open_bitcode(context, bitcode);
    return module && lw_finish_reading(module) ? module : NULL;
}

LLVMModuleRef lw_link_bitcode(LLVMContextRef context, const struct lw_input *inputs, size_t count)
{
    LLVMModuleRef whole = lw_read_bitcode(context, inputs[0].contents);
    for (size_t i = 1; whole && i < count; i++) {
        LLVMModuleRef part = lw_read_bitcode(context, inputs[i].contents);
        if (!part || LLVMLinkModules2(whole, part))
            return NULL;
    }
    return whole;
}

void lw_write_bitcode(LLVMModuleRef module, struct lw_buffer *bitcode)
{
    lw_take_memory(bitcode, LLVMWriteBitcodeToMemoryBuffer(module));
}

void lw_take_memory(struct lw_buffer *buffer, LLVMMemoryBufferRef memory)
{
    lw_buffer_append(buffer, LLVMGetBufferStart(memory), LLVMGetBufferSize(memory));
    LLVMDisposeMemoryBuffer(memory);
}
