/* Usage: on_variant [VARIANT COMMAND...]
 *
 * Runs a test with LANEWISE_VARIANT set, or skips it if this CPU lacks the variant, which the driver would lower.
 * Without arguments, prints each variant with "runs" or "skipped". */
#include "support/variants.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SKIPPED = 77 }; /* as CTest is told */

int main(int argc, char **argv)
{
    if (argc == 1) {
        for (unsigned id = 0; id < LW_VARIANT_COUNT; id++)
            printf("%s %s\n", lw_variants[id].name, id <= lw_best_host_variant() ? "runs" : "skipped");
        return 0;
    }
    unsigned id = 0;
    while (id < LW_VARIANT_COUNT && strcmp(argv[1], lw_variants[id].name) != 0)
        id++;
    if (argc < 3 || id == LW_VARIANT_COUNT) {
        (void)fputs("Usage: on_variant [VARIANT COMMAND...]\n", stderr);
        return 2;
    }
    if (id > lw_best_host_variant()) {
        printf("skipped: this CPU cannot run %s\n", argv[1]);
        return SKIPPED;
    }
    if (setenv("LANEWISE_VARIANT", argv[1], 1) == 0)
        execvp(argv[2], argv + 2);
    perror(argv[2]);
    return 1;
}
