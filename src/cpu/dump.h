/* The CPUID dumps that libcpuid's cpuid_tool and AIDA64 write. */
#pragma once

#include "cpu/identity.h"
#include "support/buffer.h"

/* Identifies the dump's first CPU. Returns false, with the reason in `fault`, if the file is unreadable or damaged. */
bool lw_identify_dump(const char *path, struct lw_cpu *cpu, struct lw_buffer *fault);
