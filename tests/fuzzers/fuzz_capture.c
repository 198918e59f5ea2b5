/* The launches and recipes of a capture: as they come, and with a right checksum. */
#include "fuzzers/fuzzer.h"
#include "runtime/build/seal.h"
#include "runtime/diagnostics/capture/recipe.h"
#include "runtime/diagnostics/capture/record.h"

#include <stdlib.h>

static void decode_launch(struct lw_bytes bytes)
{
    struct lw_saved_launch launch;
    if (!lw_saved_launch_decode(bytes, &launch)) {
        for (uint32_t i = 0; i < launch.object_count; i++) {
            const struct lw_saved_object *object = &launch.objects[i];
            const struct lw_saved_block *block = &launch.blocks[object->block];
            if (lw_block_at(&launch, block->address + object->offset + object->size - 1) != block)
                abort();
        }
        struct lw_saved_launch again;
        struct lw_buffer encoded = {0};
        lw_saved_launch_encode(&launch, &encoded);
        assert(!lw_saved_launch_decode(lw_bytes_of(&encoded), &again));
        lw_saved_launch_free(&again);
        lw_buffer_free(&encoded);
    }
    lw_saved_launch_free(&launch);
}

static void decode_recipe(struct lw_bytes bytes)
{
    struct lw_steps steps;
    bool is_sound = lw_recipe_decode(bytes, &steps);
    for (size_t i = 0, programs = 0; is_sound && i < steps.count; i++) {
        assert(steps.items[i].link_count <= programs);
        programs = programs + 1 - steps.items[i].link_count;
    }
    lw_steps_free(&steps);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct lw_bytes input = {(const char *)data, size};
    decode_launch(input);
    decode_recipe(input);
    struct lw_buffer sealed = {0};
    lw_buffer_append(&sealed, data, size);
    lw_seal(&sealed);
    decode_launch(lw_bytes_of(&sealed));
    lw_buffer_free(&sealed);
    return 0;
}
