/* Finds the accesses of a block that are fields of one record for each work-item, such as the components of a float4.
 */
#pragma once

#include "compiler/analysis/shape.h"

enum { LW_MAX_FIELDS = 16 };

struct lw_record {
    struct lw_list members; /* loads or stores of one size, in program order */
    LLVMValueRef base;
    int64_t lowest, size; /* the first field's offset from the base, and the bytes of a field */
    unsigned length;      /* in fields, from the first to the last that is accessed */
    /* In fields: the distance of neighbouring lanes' records if they are dense enough to be read whole, else 0. */
    unsigned pitch;
};

/* Maps each member to its record. Loads can all be made at the first one, and stores at the last. */
void lw_find_records(const struct lw_shapes *shapes, const struct lw_block *block, struct lw_map *record_of);
unsigned lw_field_of(const struct lw_unit *unit, const struct lw_record *record, LLVMValueRef member);
