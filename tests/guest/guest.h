/* What the tests of the driver as a guest in an application share. */
#pragma once

#include "api/common.h"

#include <sys/types.h>

enum { SKIPPED = 77, MOST_WORKERS = 64 };

/* Runs the function in a child, where a failed assertion aborts. The child has a minute. */
pid_t start_child(void (*function)(void));
/* The status of an exit, or 128 plus the number of a signal. */
int end_of_child(pid_t child);

/* A test that is an application of its own, in which the driver is not yet loaded. It ends with exit(0). */
/* clang-format off */
#define APPLICATION(function) {.name = #function, .test_func = run_application, .initial_state = (void *)(function)}
/* clang-format on */
void run_application(void **function);

/* Opens the fixture with COMPUTE_UNITS threads. */
void open_device(void);
/* Launches a kernel that is long enough for all threads to share, and checks its results. */
void compute(void);
/* Returns when there is a worker for each compute unit. */
void start_all_workers(void);
/* Returns the number of threads other than the main one, the heir and the one that unmaps memory. */
size_t list_workers(pid_t workers[MOST_WORKERS]);
/* The rest of a line in a thread's status file, such as "VmHWM:". The fixture owns it. */
const char *thread_status(pid_t thread, const char *label);

/* Returns once the kernel runs. It ends when `*flag` becomes 0. */
cl_event start_endless_kernel(cl_command_queue queue, _Atomic int *flag);
