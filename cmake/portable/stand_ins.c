/* What Debian's static LLVM refers to, and a portable build cannot take from the system. */
#include <stdint.h>
#include <stdlib.h>
#include <sys/random.h>

/* New in glibc 2.36. LLVM names its temporary files with it. */
uint32_t arc4random(void)
{
    uint32_t value;
    if (getrandom(&value, sizeof value, 0) != sizeof value)
        abort();
    return value;
}

struct pass_plugin {
    uint32_t interface_version;
    const char *name, *version;
    void (*register_passes)(void *builder);
};

static void register_no_passes(void *builder)
{
    (void)builder;
}

/* Debian's LLVM is configured to load Polly, which Lanewise never runs. This is getPollyPluginInfo(). */
struct pass_plugin lw_empty_plugin(void) __asm__("_Z18getPollyPluginInfov");

struct pass_plugin lw_empty_plugin(void)
{
    return (struct pass_plugin){1, "none", "0", register_no_passes};
}
