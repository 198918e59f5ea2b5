/* What the compiler says of a kernel's code, as lines of "LINE<tab>KIND<tab>NUMBER<tab>FILE". For a slow operation,
 * NUMBER is a guess of the cycles that it costs a work-item. With 0 the line only runs under that condition. */
#pragma once

#include "abi/wire.h"

/* The NUMBERs of this kind add up to the cycles of the whole kernel. */
#define LW_ALL_WORK "all"

/* FILE is the kernel's name for people, if its own is a mangled one. */
#define LW_SHORT_NAME "name"

/* Under LW_REQUEST_ADDRESSES. FILE says why the kernel runs at width 1. */
#define LW_SCALAR_REASON "reason"
/* It may follow, with the line on which lanes would lose most. */
#define LW_SCALAR_PLACE "reason at"

/* Under LW_REQUEST_ADDRESSES. These come in the order of NUMBER, which is the address in the shared object from which
 * on each holds. */
#define LW_PLAIN_CODE "code"
#define LW_STACK_CODE "stack"      /* instructions that move values to or from the stack */
#define LW_LIBRARY_CODE "built-in" /* a function that has stayed a call */
#define LW_NO_CODE "end"

struct lw_remark {
    unsigned line; /* 0 if unknown */
    const char *kind;
    double number;
    struct lw_bytes file;
};

void lw_put_remark(struct lw_buffer *explanation, struct lw_remark remark);
/* Cuts the next one off the text, into which it then points, with a NUL after each part. False at the end. */
bool lw_next_remark(char **text, struct lw_remark *remark);
