/* Comes before each source of the pool, and reports what would be slow on a large machine. */
#pragma once

#include "runtime/base/lock.h"
#include "runtime/base/thread.h"
#include "runtime/base/waiting.h"

void count_change(const volatile void *word);
void count_lock(void);
void count_wake(void);

#undef atomic_fetch_add
#undef atomic_fetch_sub
#undef atomic_exchange
#undef atomic_compare_exchange_strong
#undef atomic_compare_exchange_weak
#define atomic_fetch_add(word, value) (count_change(word), atomic_fetch_add_explicit(word, value, memory_order_seq_cst))
#define atomic_fetch_sub(word, value) (count_change(word), atomic_fetch_sub_explicit(word, value, memory_order_seq_cst))
#define atomic_exchange(word, value) (count_change(word), atomic_exchange_explicit(word, value, memory_order_seq_cst))
#define atomic_compare_exchange_strong(word, old, value) \
    (count_change(word), \
     atomic_compare_exchange_strong_explicit(word, old, value, memory_order_seq_cst, memory_order_seq_cst))
#define atomic_compare_exchange_weak atomic_compare_exchange_strong
#define lw_lock(id) (count_lock(), lw_lock(id))
#define lw_wake_all(word) (count_wake(), lw_wake_all(word))
