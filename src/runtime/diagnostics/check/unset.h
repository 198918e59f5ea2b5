/* Which bits of a thread's private and local memory are unset: the shadow functions of abi/diagnostics/check.h. Memory
 * that has no page counts as set, so running out of pages raises no alarm. */
#pragma once

#include "runtime/diagnostics/check/shadow.h"

uint64_t lw_unset_load(const struct lw_shadow *shadow, uintptr_t address, uint64_t bytes, unsigned char *masks);
void lw_unset_store(struct lw_shadow *shadow, uintptr_t address, uint64_t bytes, const unsigned char *masks,
                    uint64_t origin);
void lw_unset_fill(struct lw_shadow *shadow, uintptr_t address, uint64_t bytes, unsigned char mask, uint64_t origin);
/* The two may overlap. */
void lw_unset_copy(struct lw_shadow *shadow, uintptr_t to, uint64_t bytes, uintptr_t from);
