/* The subcommands. Each is defined in the file of its name, and listed in main.c. */
#pragma once

#include "tool/command.h"

extern const struct lw_command lw_probe_command;
extern const struct lw_command lw_conflicts_command;
extern const struct lw_command lw_register_command;
extern const struct lw_command lw_unregister_command;
extern const struct lw_command lw_run_command;
extern const struct lw_command lw_selftest_command;
extern const struct lw_command lw_devices_command;
extern const struct lw_command lw_trace_command;
extern const struct lw_command lw_doctor_command;
extern const struct lw_command lw_check_command;
extern const struct lw_command lw_verify_command;
extern const struct lw_command lw_compile_command;
extern const struct lw_command lw_cache_command;
