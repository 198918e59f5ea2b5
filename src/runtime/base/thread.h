/* What a thread needs before it may run kernels. */
#pragma once

#include <stdbool.h>
#include <xmmintrin.h>

/* What a kernel may use of the stack that it is called on. One that needs more gets a stack of its own. */
#define LW_KERNEL_STACK_BYTES ((size_t)512 << 10)

/* Starts a detached thread that takes no signal meant for the application. Returns 0 or an errno value.
 * It has the caller's affinity mask. It must end when it has long been idle, or it would keep the process alive. */
int lw_thread_start(void *(*main)(void *), void *argument);
/* Of those that were started so, and have not ended. */
int lw_thread_count(void);
bool lw_is_driver_thread(void);

/* Whether this thread has enough stack left for any kernel. */
bool lw_thread_has_stack(void);

/* Rounds to nearest, keeps subnormal numbers and masks all traps. Returns the state to restore. */
static inline unsigned lw_float_state_reset(void)
{
    unsigned saved = _mm_getcsr();
    if ((saved & ~_MM_EXCEPT_MASK) != _MM_MASK_MASK)
        _mm_setcsr(_MM_MASK_MASK);
    return saved;
}

/* The same, but subnormal operands and results are zero. */
static inline void lw_float_state_flush(void)
{
    enum { DENORMALS_ARE_ZERO = 1 << 6 };
    _mm_setcsr(_MM_MASK_MASK | _MM_FLUSH_ZERO_ON | DENORMALS_ARE_ZERO);
}

static inline void lw_float_state_restore(unsigned saved)
{
    if (_mm_getcsr() != saved)
        _mm_setcsr(saved);
}
