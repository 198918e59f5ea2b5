/* What the driver tells `lanewise trace`, `check` and `verify`, which watch an application from outside. A report is
 * a row of named fields, the first of which is "type". Each one travels as a frame, on a connection of its own, so
 * that the application may fork and close descriptors as it likes. */
#pragma once

#include "abi/wire.h"

#include <sys/types.h>

/* Its value is MODE:ADDRESS, with one of lw_watch_names and the name of an abstract socket. */
#define LW_WATCH_VARIABLE "LANEWISE_WATCH"
/* Under `check`, two numbers with a colon between: more bits of enum lw_code_flag, and the MiB that these may take. */
#define LW_CHECKS_VARIABLE "LANEWISE_WATCH_CHECKS"

enum lw_watch_mode { LW_WATCH_OFF, LW_WATCH_TRACE, LW_WATCH_CHECK, LW_WATCH_VERIFY, LW_WATCH_MODES };

extern const char *const lw_watch_names[LW_WATCH_MODES];

/* A field is its type, its name and a value. */
enum lw_field_type {
    LW_FIELD_TEXT,
    LW_FIELD_NUMBERS, /* a count, and that many signed 64-bit numbers */
    LW_FIELD_NUMBER,
    LW_FIELD_GROUP, /* no value: the fields up to the next group belong to this one */
    LW_FIELD_TYPES,
};

void lw_report_text(struct lw_buffer *report, const char *name, const char *text);
void lw_report_number(struct lw_buffer *report, const char *name, int64_t number);
void lw_report_numbers(struct lw_buffer *report, const char *name, const uint64_t *numbers, uint32_t count);
void lw_report_group(struct lw_buffer *report, const char *name);

/* The process at the other end of a connection, or 0 if it is another user's. */
pid_t lw_report_peer(int socket);
