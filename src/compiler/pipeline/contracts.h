/* Checks what passes need and leave. */
#pragma once

#include "compiler/ir/unit.h"

/* `forms` is a set of enum lw_ir_form. Returns the rule of one that does not hold, or NULL. */
const char *lw_find_broken_form(struct lw_unit *unit, unsigned forms);
