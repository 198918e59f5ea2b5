/* The .icd files through which the loaders find drivers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* While pocl is hidden, this shows it to 32-bit programs. A pocl that serves only those counts as another driver. */
#define LW_32_BIT_ENTRY "pocl32.lanewise.icd"

enum lw_vendor_kind { LW_VENDOR_OTHER, LW_VENDOR_POCL, LW_VENDOR_LANEWISE };

struct lw_vendor {
    char *name;               /* owned; of the file */
    char *library;            /* owned; its first line without blanks around it; empty if it cannot be read */
    enum lw_vendor_kind kind; /* LANEWISE only for a name that `lanewise register` gives */
    bool is_switched_off;     /* it has been emptied, commented out or made unreadable */
};

struct lw_vendors {
    struct lw_vendor *entries; /* owned */
    size_t count;
};

/* The files of `directory` whose names end in `suffix`, in the order in which a loader meets them. A directory that
 * cannot be read has none. */
struct lw_vendors lw_list_vendors(const char *directory, const char *suffix);
void lw_vendors_free(struct lw_vendors *vendors);

/* NULL if there is none. */
const struct lw_vendor *lw_first_vendor(const struct lw_vendors *vendors, enum lw_vendor_kind kind);
/* The first of ours that is not switched off, or NULL. */
const struct lw_vendor *lw_own_vendor(const struct lw_vendors *vendors);
