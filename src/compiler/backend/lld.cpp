extern "C" {
#include "compiler/backend/lld.h"
}

#include <lld/Common/Driver.h>
#include <llvm/Support/raw_ostream.h>

LLD_HAS_DRIVER(elf)

bool lw_run_lld(const char *const *arguments, size_t count, lw_buffer *log)
{
    std::string messages;
    llvm::raw_string_ostream stream(messages);
    lld::Result result = lld::lldMain({arguments, count}, llvm::outs(), stream, {{lld::Gnu, &lld::elf::link}});
    llvm::outs().flush();
    lw_buffer_append(log, messages.data(), messages.size());
    return result.retCode == 0;
}
