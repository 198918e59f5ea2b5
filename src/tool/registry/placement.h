/* Our .icd file and its place among the others.
 *
 * Both loaders take drivers in the order of readdir(), ocl-icd after sorting by their counts of GPUs and CPUs. That
 * order is by a hash of the name on ext4, by age on btrfs and tmpfs, and by layer on overlayfs. */
#pragma once

#include "support/buffer.h"

#include <stdbool.h>

/* Whichever is asked, no driver that came before pocl comes after us: any of them may serve a GPU. */
enum lw_entry_position { LW_BEFORE_POCL, LW_LAST, LW_WHERE_IT_IS };

/* Leaves exactly one entry of ours in `directory`, with this text, at `place` if the file system allows. A new entry
 * that may stay where it is goes last. Returns 0 or the errno value. */
int lw_place_entry(const char *directory, const struct lw_buffer *text, enum lw_entry_position place);
int lw_remove_entries(const char *directory);
/* Whether lw_place_entry was cut short while the files were elsewhere. Its next call brings them back. */
bool lw_placing_was_interrupted(const char *directory);
