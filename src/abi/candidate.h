/* The name of one way to run a kernel. All ways give the same bytes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* It has no padding. A field of 0 is the cost model's to choose, so all zeros is the model's own choice. */
struct lw_candidate {
    uint8_t lanes;           /* of a vector of work-items; 1 is width 1, and then the rest is 0 */
    uint8_t spans, rows;     /* of the packs in the regions that take most of the time */
    uint8_t dimension;       /* of the lanes, plus one */
    uint8_t groups;          /* work-groups that run as one */
    uint8_t keeps_loops;     /* 1 if loops stay in lanes though they seem faster lane by lane */
    uint8_t is_linear;       /* 1 if the lanes run on through the short rows of a group */
    uint8_t keeps_vectors;   /* 1 if the work-items' own vectors stay whole, side by side */
    uint16_t is_blocked;     /* 1 if a long loop runs in stretches */
    uint16_t is_uncoarsened; /* 1 if the rounds of a loop are work-items */
};

enum { LW_CANDIDATE_NAME_SIZE = 32, LW_MOST_RIVALS = 3 };

/* As "1", "16x4x2" or "8x1x1-y-g4-k-l-v-b-u": lanes x spans x rows, and what differs from the usual in the other
 * fields.
 */
const char *lw_candidate_name(struct lw_candidate candidate, char name[LW_CANDIDATE_NAME_SIZE]);
/* All zeros for what is no such name. */
struct lw_candidate lw_candidate_named(const char *name);
bool lw_same_candidate(struct lw_candidate a, struct lw_candidate b);
