/* Finds interleaved groups: the accesses of a block that are fields of one record for each work-item, such as the
 * components of a float4. */
#pragma once

#include "compiler/analysis/divergence.h"

enum { LW_MAX_FIELDS = 16, LW_MAX_RUNS = 32 };

struct lw_interleaved {
    struct lw_list members; /* loads or stores of one size, in program order */
    LLVMValueRef base;
    int64_t lowest, size; /* the first field's offset from the base, and the bytes of a field */
    unsigned length;      /* in fields, from the first to the last that is accessed */
    bool is_used[LW_MAX_FIELDS];
    const int64_t *places; /* in fields, of each lane's record from that of the row's first lane; NULL if not known */
    bool is_dense;         /* the places are close enough to be moved as runs */
    unsigned word;   /* the bytes of a record, if records follow each other and each is moved as one integer; or 0 */
    bool is_scratch; /* and lie within the margin of scratch memory from each other, so masks are no obstacle */
};

/* Whether each lane has the places of all rows side by side, for a plain access. It is then in no group. */
bool lw_is_crosswise(const struct lw_shapes *shapes, LLVMValueRef access);
/* Maps each member to its group. Loads can all be made at the first one, and stores at the last. */
void lw_find_interleaved(const struct lw_shapes *shapes, const struct lw_block *block, struct lw_map *group_of);
unsigned lw_field_of(const struct lw_unit *unit, const struct lw_interleaved *group, LLVMValueRef member);

/* The runs of fields, each at most a vector long, in which one vector of records with known places is moved. */
struct lw_cover {
    unsigned count; /* above LW_MAX_RUNS if there are too many */
    int64_t starts[LW_MAX_RUNS];
    unsigned lengths[LW_MAX_RUNS];
};
struct lw_cover lw_cover_group(const struct lw_shapes *shapes, const struct lw_interleaved *group, unsigned span);
