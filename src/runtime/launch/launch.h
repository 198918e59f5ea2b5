/* The command that runs a kernel. */
#pragma once

#include "runtime/objects/kernel.h"
#include "runtime/schedule/command.h"

/* It has a copy of the kernel's arguments, so the kernel may be changed or released at once. */
struct lw_kernel_run {
    struct lw_command command;
    struct lw_module *module; /* retained */
    struct lw_routine *routine;
    struct lw_version *version;
    struct lw_loaded_code *loaded; /* what the launch is planned for: see execution.h */
    struct lw_launch launch;       /* its argument block follows the bindings */
    uint64_t batch;                /* tiles in one step of the pool: see lw_code.merged_groups */
    uint64_t profiled_start;       /* lw_profile_time, by which a thread tells that it is new to the run */
    atomic_uint profiled_threads;
    atomic_bool starved;       /* a thread had no memory for its tiles */
    bool follows_svm_pointers; /* its code can, and clSetKernelExecInfo has not ruled that out */
    /* See children.h. */
    cl_int (*run_alone)(struct lw_command *command); /* without its children, if it may have any */
    const struct lw_kernel_run *origin;              /* of a child: the launch from the host */
    int64_t default_queue;
    uint32_t binding_count;
    struct lw_binding bindings[];
};

/* Runs the tiles as if nobody watched. Returns CL_SUCCESS or the result of lw_fail. */
typedef cl_int lw_runner(struct lw_command *command);

/* If set, before the platform is handed out, it is given each launch to run when its turn has come. */
extern cl_int (*lw_launch_supervisor)(struct lw_kernel_run *run, lw_runner *runner);

/* `range` has been checked, and holds the dimensions, the global size, the offset, and a local size or zeros. */
cl_int lw_enqueue_kernel(const struct lw_order *order, cl_command_type type, cl_kernel kernel, struct lw_launch *range);
