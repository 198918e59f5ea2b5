/* Compiles kernels before their first launch. Programs mostly launch kernels in the order in which they have created
 * them, and one much like the next. So when a launch has to wait for the compiler, the following kernels are compiled
 * for a launch like it. A wrong guess wastes a spare core, and there are only a few for each wait. */
#pragma once

#include "runtime/build/code.h"

/* A kernel object's place in that order. All zeros has none. */
struct lw_expected {
    struct lw_expected *previous, *next;
    struct lw_routine *routine; /* its module must be held until lw_forget_expected */
};

void lw_expect_launch(struct lw_expected *expected, struct lw_routine *routine);
void lw_forget_expected(struct lw_expected *expected);
/* Whether the application has created so many different kernels that even short waits for each add up. */
bool lw_has_many_kernels(void);
/* `specialization` is what the launch of `launched` asks for. */
void lw_compile_ahead(struct lw_expected *launched, const struct lw_specialization *specialization);
