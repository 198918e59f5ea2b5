/* Lanewise on a CPU that claims more than it can run: only the variant that WORKING_VARIANT names survives. The loader
 * finds the entry points in the real driver, which this library depends on. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

__attribute__((constructor)) static void die_unless_working(void)
{
    const char *chosen = getenv("LANEWISE_VARIANT"), *working = getenv("WORKING_VARIANT");
    if (!chosen || !working || strcmp(chosen, working) != 0)
        raise(SIGILL);
}
