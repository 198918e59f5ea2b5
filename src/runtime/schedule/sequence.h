/* Commands that are checked and planned once, and then run any number of times as the steps of one command. */
#pragma once

#include "runtime/schedule/command.h"
#include "support/buffer.h"

/* It must not change while another than its maker has a reference. */
struct lw_sequence {
    atomic_uint references;
    struct lw_buffer steps;       /* struct lw_command *, each retained or NULL */
    size_t largest;               /* no step has more bytes */
    _Atomic uint64_t nanoseconds; /* a guess for the longest step */
    bool is_guess, may_wait;      /* as of some step that it has had */
};

/* An empty sequence, or one with the steps of `model`. NULL if memory runs out. */
struct lw_sequence *lw_sequence_new(const struct lw_sequence *model);
/* Accepts NULL. The last release may call the application back, so hold no lock. */
void lw_sequence_release(struct lw_sequence *sequence);

size_t lw_sequence_length(const struct lw_sequence *sequence);
/* Adds a step that is NULL. False if memory runs out. */
bool lw_sequence_lengthen(struct lw_sequence *sequence);
/* Takes the step over, and gives up the one that was there. */
struct lw_command *lw_sequence_exchange(struct lw_sequence *sequence, size_t index, struct lw_command *step);

/* Takes a reference over. The steps run in their order; the first failure is the command's, and stops none. */
cl_int lw_enqueue_sequence(const struct lw_order *order, struct lw_sequence *sequence);
