/* What makes code faster or slower on a CPU, as opposed to what it can run. Any choice here gives the same answers. */
#pragma once

struct lw_cpu;

/* Families of cores whose instructions cost about the same. */
enum lw_tuning_id {
    LW_TUNING_GENERIC,
    LW_TUNING_ATOM,
    LW_TUNING_CORE,
    LW_TUNING_XEON,
    LW_TUNING_ZEN,
    LW_TUNING_ZEN5,
    LW_TUNING_COUNT
};

/* Whether the gather instruction beats scalar loads. Microcode changes that, so only a measurement can tell. */
enum lw_gathers { LW_GATHERS_UNKNOWN, LW_GATHERS_FAST, LW_GATHERS_SLOW, LW_GATHERS_COUNT };

extern const char *const lw_tuning_names[LW_TUNING_COUNT];
extern const char *const lw_gathers_names[LW_GATHERS_COUNT];

enum lw_tuning_id lw_tuning_of(const struct lw_cpu *cpu);

/* Letter case does not matter. An unknown name gives LW_TUNING_GENERIC or LW_GATHERS_UNKNOWN. */
enum lw_tuning_id lw_tuning_named(const char *name);
enum lw_gathers lw_gathers_named(const char *name);
