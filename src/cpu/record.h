/* What `lanewise register` found: the best variant that passed the self-test, how gathers fared, and on which CPU. */
#pragma once

#include "cpu/identity.h"
#include "cpu/tuning.h"
#include "support/buffer.h"

struct lw_record {
    char signature[sizeof((struct lw_cpu *)0)->signature];
    const struct lw_variant *variant;
    enum lw_gathers gathers; /* older records do not say */
};

enum lw_record_state { LW_RECORD_ABSENT, LW_RECORD_DAMAGED, LW_RECORD_OTHER_CPU, LW_RECORD_MATCHES };

/* `record` is complete in the last two states. */
enum lw_record_state lw_read_record(const char *path, const struct lw_cpu *cpu, struct lw_record *record);
void lw_format_record(struct lw_buffer *text, const struct lw_cpu *cpu, const struct lw_variant *variant,
                      enum lw_gathers gathers);
