/* Reads a capture. Each function that fails has said on stderr which file is wrong, and how. */
#pragma once

#include "runtime/diagnostics/capture/recipe.h"
#include "runtime/diagnostics/capture/record.h"

struct lw_launch_file {
    uint64_t number;
    struct lw_buffer bytes;
    struct lw_saved_launch launch; /* points into `bytes` */
};

struct lw_program_file {
    struct lw_buffer bytes;
    struct lw_steps steps; /* point into `bytes` */
};

/* The numbers of its launches, ascending and ended by 0, for the caller to free. NULL if there is none. */
uint64_t *lw_list_launches(const char *directory);

/* Free these two whatever the result. */
bool lw_read_launch(const char *directory, uint64_t number, struct lw_launch_file *file);
bool lw_read_program(const char *directory, struct lw_cache_key hash, struct lw_program_file *file);
void lw_launch_file_free(struct lw_launch_file *file);
void lw_program_file_free(struct lw_program_file *file);

/* `contents` must be empty. The caller frees it whatever the result. */
bool lw_read_memory(const char *directory, struct lw_cache_key hash, uint64_t size, struct lw_buffer *contents);
