/* The subcommands. Each is defined in the file of its name, and listed in main.c. */
#pragma once

#include "tool/base/subcommand.h"

extern const struct lw_subcommand lw_probe_command;
extern const struct lw_subcommand lw_conflicts_command;
extern const struct lw_subcommand lw_register_command;
extern const struct lw_subcommand lw_unregister_command;
extern const struct lw_subcommand lw_run_command;
extern const struct lw_subcommand lw_selftest_command;
extern const struct lw_subcommand lw_devices_command;
extern const struct lw_subcommand lw_trace_command;
extern const struct lw_subcommand lw_doctor_command;
extern const struct lw_subcommand lw_check_command;
extern const struct lw_subcommand lw_verify_command;
extern const struct lw_subcommand lw_replay_command;
extern const struct lw_subcommand lw_profile_command;
extern const struct lw_subcommand lw_compile_command;
extern const struct lw_subcommand lw_cache_command;
extern const struct lw_subcommand lw_scaling_command;
extern const struct lw_subcommand lw_warm_command;
