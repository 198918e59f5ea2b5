/* The commands on a rectangle of a buffer, against the specification's formula for each byte. */
#include "api/common.h"

struct side {
    size_t origin[3], row_pitch, slice_pitch; /* as given to the driver: a pitch may be 0 */
};

static size_t offset_of(const struct side *side, const size_t *region, size_t byte)
{
    size_t row_pitch = side->row_pitch ? side->row_pitch : region[0];
    size_t slice_pitch = side->slice_pitch ? side->slice_pitch : region[1] * row_pitch;
    size_t x = byte % region[0], y = byte / region[0] % region[1], z = byte / region[0] / region[1];
    return (side->origin[2] + z) * slice_pitch + (side->origin[1] + y) * row_pitch + side->origin[0] + x;
}

static size_t volume(const size_t *region)
{
    return region[0] * region[1] * region[2];
}

static size_t end_of(const struct side *side, const size_t *region)
{
    return offset_of(side, region, volume(region) - 1) + 1;
}

static struct side random_side(struct lw_random *random, const size_t *region)
{
    struct side side = {{lw_random_below(random, 5), lw_random_below(random, 3), lw_random_below(random, 2)}, 0, 0};
    if (lw_random_below(random, 3))
        side.row_pitch = region[0] + lw_random_below(random, 4);
    if (lw_random_below(random, 2))
        side.slice_pitch = (side.row_pitch ? side.row_pitch : region[0]) * (region[1] + lw_random_below(random, 3));
    return side;
}

static cl_int copy(cl_mem source, const struct side *from, cl_mem target, const struct side *to, const size_t *region)
{
    return clEnqueueCopyBufferRect(lw_test.queue, source, target, from->origin, to->origin, region, from->row_pitch,
                                   from->slice_pitch, to->row_pitch, to->slice_pitch, NO_EVENTS);
}

static void try_each_command(struct lw_random *random, const size_t *region)
{
    struct side from = random_side(random, region), to = random_side(random, region);
    size_t from_size = end_of(&from, region), size = end_of(&to, region);
    unsigned char *data = random_bytes(random, from_size), *before = random_bytes(random, size);
    unsigned char *expected = memcpy(lw_test_allocate(size), before, size);
    for (size_t byte = 0; byte < volume(region); byte++)
        expected[offset_of(&to, region, byte)] = data[offset_of(&from, region, byte)];

    cl_mem source = lw_test_guarded_buffer(data, from_size, LW_GUARD_END);
    cl_mem copied = lw_test_guarded_buffer(before, size, LW_GUARD_END);
    assert_cl(copy(source, &from, copied, &to, region));
    assert_holds(copied, expected, size);

    cl_mem written = lw_test_guarded_buffer(before, size, LW_GUARD_END);
    assert_cl(clEnqueueWriteBufferRect(lw_test.queue, written, CL_FALSE, to.origin, from.origin, region, to.row_pitch,
                                       to.slice_pitch, from.row_pitch, from.slice_pitch, data, NO_EVENTS));
    assert_holds(written, expected, size);

    assert_cl(clEnqueueReadBufferRect(lw_test.queue, source, CL_TRUE, from.origin, to.origin, region, from.row_pitch,
                                      from.slice_pitch, to.row_pitch, to.slice_pitch, before, NO_EVENTS));
    assert_memory_equal(before, expected, size);

    to.origin[0]++;
    assert_int_equal(copy(source, &from, copied, &to, region), CL_INVALID_VALUE);
}

static void rectangles_move_exactly_their_bytes(void **state)
{
    struct lw_random random = {4};
    for (int round = 0; round < 150; round++) {
        size_t most = round % 15 ? 6 : 40;
        size_t region[] = {1 + lw_random_below(&random, most * most), 1 + lw_random_below(&random, most),
                           1 + lw_random_below(&random, 6)};
        try_each_command(&random, region);
        lw_test_release(state);
    }
}

static void a_copy_within_a_buffer_is_refused_exactly_if_a_byte_is_shared(void **state)
{
    (void)state;
    enum { ROW = 8, SLICE = 4 * ROW, SIZE = 8 * SLICE };
    struct lw_random random = {5};
    unsigned char *model = random_bytes(&random, SIZE);
    cl_mem buffer = lw_test_buffer(model, SIZE);
    int refused = 0;
    for (int round = 0; round < 1000; round++) {
        size_t region[] = {1 + lw_random_below(&random, ROW), 1 + lw_random_below(&random, 4), 1 + round % 3};
        struct side from = {{lw_random_below(&random, 2 * SLICE)}, ROW, SLICE};
        struct side to = {{lw_random_below(&random, 2 * SLICE)}, ROW, SLICE};
        bool is_read[SIZE] = {0}, shared = false;
        for (size_t byte = 0; byte < volume(region); byte++)
            is_read[offset_of(&from, region, byte)] = true;
        for (size_t byte = 0; byte < volume(region); byte++)
            shared |= is_read[offset_of(&to, region, byte)];
        assert_int_equal(copy(buffer, &from, buffer, &to, region), shared ? CL_MEM_COPY_OVERLAP : CL_SUCCESS);
        for (size_t byte = 0; !shared && byte < volume(region); byte++)
            model[offset_of(&to, region, byte)] = model[offset_of(&from, region, byte)];
        assert_holds(buffer, model, SIZE);
        refused += shared;
    }
    assert_in_range(refused, 100, 900);
}

static void wrong_pitches_and_sizes_that_wrap_are_refused(void **state)
{
    (void)state;
    static const struct {
        struct side side;
        size_t region[3];
    } wrong[] = {
        {{{0}, 0, 0}, {4, 0, 1}},
        {{{0}, 3, 0}, {4, 2, 2}},
        {{{0}, 4, 4}, {4, 2, 2}},
        {{{0}, 4, 9}, {4, 2, 2}},
        {{{0}, 1UL << 63, 0}, {4, 3, 1}},
        {{{0}, 0, 0}, {4, 4, 1UL << 60}},
        {{{SIZE_MAX, 0, 0}, 0, 0}, {4, 1, 1}},
        {{{0, 1UL << 62, 0}, 0, 0}, {4, 1, 1}},
        {{{0, SIZE_MAX, 0}, 0, 0}, {4, 1, 1}},
        {{{0, 0, SIZE_MAX}, 0, 0}, {4, 1, 1}},
    };
    cl_mem a = new_buffer(0, 256, NULL), b = new_buffer(0, 256, NULL);
    for (size_t i = 0; i < LW_COUNT(wrong); i++) {
        assert_int_equal(copy(a, &wrong[i].side, b, &(struct side){0}, wrong[i].region), CL_INVALID_VALUE);
        assert_int_equal(copy(a, &(struct side){0}, b, &wrong[i].side, wrong[i].region), CL_INVALID_VALUE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rectangles_move_exactly_their_bytes),
        cmocka_unit_test(a_copy_within_a_buffer_is_refused_exactly_if_a_byte_is_shared),
        cmocka_unit_test(wrong_pitches_and_sizes_that_wrap_are_refused),
    };
    return run_on_four_units(tests);
}
