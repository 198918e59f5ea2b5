#include "runtime/schedule/moving.h"

#include "abi/diagnostics/profile.h"
#include "cpu/host.h"
#include "support/macros.h"

#include <emmintrin.h>
#include <string.h>

enum {
    BLOCK_BYTES = 4096, /* threads share the box's bytes, counted without the gaps, in these */
    BYTES_PER_NANOSECOND = 32,
    NANOSECONDS_PER_ROW = 6,
    LINE_BYTES = 64,
    NARROW_BYTES = 64,
    STREAMED_FROM = 1024,
    FILLED_BY_COPYING_FROM = 8192,
};

struct work {
    const struct lw_move *move;
    bool streams; /* past the caches */
};

static size_t volume(struct lw_box box)
{
    return box.width * box.rows * box.slices;
}

static unsigned char *row_start(const struct lw_place *place, size_t row, size_t slice)
{
    return place->start + slice * place->slice_pitch + row * place->row_pitch;
}

/* glibc would do this only for one call that is larger than the caches, and each thread has only chunks. `wrap` masks
 * the offset of each line in the source. */
static void stream(unsigned char *to, const unsigned char *from, size_t size, size_t wrap)
{
    size_t at = -(uintptr_t)to % LINE_BYTES;
    memcpy(to, from, at);
    for (; at + LINE_BYTES <= size; at += LINE_BYTES)
        for (size_t part = 0; part < LINE_BYTES; part += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(to + at + part),
                             _mm_loadu_si128((const __m128i *)(from + (at & wrap) + part)));
    memcpy(to + at, from + (at & wrap), size - at);
}

static void stream_pattern(const struct lw_move *move, unsigned char *to, size_t size)
{
    unsigned char twice[2][LW_MAX_PATTERN_BYTES];
    memcpy(twice[0], move->pattern, sizeof *twice);
    memcpy(twice[1], move->pattern, sizeof *twice);
    stream(to, (const unsigned char *)twice, size, LW_MAX_PATTERN_BYTES - 1);
}

/* The C library has wider stores than this code may use, so it copies a long row from that row's beginning. */
static void fill(const struct lw_move *move, unsigned char *to, size_t size)
{
    if (move->one_byte_pattern) {
        memset(to, move->pattern[0], size);
        return;
    }
    unsigned char pattern[LW_MAX_PATTERN_BYTES];
    memcpy(pattern, move->pattern, sizeof pattern);
    size_t at = 0, plain = LW_MIN(size, FILLED_BY_COPYING_FROM);
    for (; at + sizeof pattern <= plain; at += sizeof pattern)
        memcpy(to + at, pattern, sizeof pattern);
    memcpy(to + at, pattern, plain - at);
    for (at = plain; at < size; at += plain)
        memcpy(to + at, to, LW_MIN(plain, size - at));
}

struct rows {
    unsigned char *to;
    const unsigned char *from;
    size_t to_pitch, from_pitch, width, count;
};

/* A row is two pieces of a constant size, which may overlap. */
static inline __attribute__((always_inline)) void copy_in_two(struct rows rows, size_t piece)
{
    for (; rows.count > 0; rows.count--, rows.to += rows.to_pitch, rows.from += rows.from_pitch) {
        unsigned char head[NARROW_BYTES / 2], tail[NARROW_BYTES / 2];
        memcpy(head, rows.from, piece);
        memcpy(tail, rows.from + rows.width - piece, piece);
        memcpy(rows.to, head, piece);
        memcpy(rows.to + rows.width - piece, tail, piece);
    }
}

static void copy_narrow(struct rows rows)
{
    if (rows.width > 32)
        copy_in_two(rows, 32);
    else if (rows.width > 16)
        copy_in_two(rows, 16);
    else if (rows.width > 8)
        copy_in_two(rows, 8);
    else if (rows.width > 4)
        copy_in_two(rows, 4);
    else if (rows.width > 2)
        copy_in_two(rows, 2);
    else
        copy_in_two(rows, 1);
}

static void move_rows(const struct work *work, struct rows rows)
{
    if (rows.width <= NARROW_BYTES) {
        copy_narrow(rows);
        return;
    }
    bool streams = work->streams && rows.width >= STREAMED_FROM;
    for (; rows.count > 0; rows.count--, rows.to += rows.to_pitch, rows.from += rows.from_pitch) {
        if (!work->move->from.start)
            (streams ? stream_pattern : fill)(work->move, rows.to, rows.width);
        else if (streams)
            stream(rows.to, rows.from, rows.width, SIZE_MAX);
        else /* Reading an object into its own host memory is allowed. */
            memmove(rows.to, rows.from, rows.width);
    }
}

static void move_blocks(void *data, uint64_t first, uint64_t end)
{
    const struct work *work = data;
    const struct lw_move *move = work->move;
    struct lw_box box = move->box;
    for (size_t done = first * BLOCK_BYTES, goal = LW_MIN(end * BLOCK_BYTES, volume(box)); done < goal;) {
        size_t column = done % box.width, row = done / box.width % box.rows, slice = done / box.width / box.rows;
        struct rows rows = {row_start(&move->to, row, slice) + column,
                            move->from.start ? row_start(&move->from, row, slice) + column : move->pattern,
                            move->to.row_pitch,
                            move->from.row_pitch,
                            LW_MIN(box.width - column, goal - done),
                            1};
        if (rows.width == box.width)
            rows.count = LW_MIN(box.rows - row, (goal - done) / box.width);
        move_rows(work, rows);
        done += rows.width * rows.count;
    }
    if (work->streams)
        _mm_sfence();
}

static bool has_gaps(struct lw_place place, struct lw_box box)
{
    return place.start && lw_span(place, box) != volume(box);
}

uint64_t lw_plan_move(struct lw_move *move)
{
    struct lw_box *box = &move->box;
    struct lw_box slice = {box->width, box->rows, 1};
    if (!has_gaps(move->to, *box) && !has_gaps(move->from, *box)) {
        *box = (struct lw_box){volume(*box), 1, 1};
    } else if (!has_gaps(move->to, slice) && !has_gaps(move->from, slice)) {
        *box = (struct lw_box){volume(slice), box->slices, 1};
        move->to.row_pitch = move->to.slice_pitch;
        move->from.row_pitch = move->from.slice_pitch;
    }
    return volume(*box) / BYTES_PER_NANOSECOND + box->rows * box->slices * NANOSECONDS_PER_ROW;
}

static void prepare(const struct lw_task *task, struct lw_place place, struct lw_box box, enum lw_need need)
{
    if (place.memory)
        lw_storage_prepare(lw_storage_of(place.memory), task,
                           (struct lw_byte_range){place.start, place.start + lw_span(place, box)}, need);
}

void lw_run_move(const struct lw_task *task, const struct lw_move *move, uint64_t nanoseconds)
{
    uint64_t start = lw_profile_time();
    size_t bytes = volume(move->box), span = lw_span(move->to, move->box);
    if (bytes > 0) {
        prepare(task, move->from, move->box, LW_NEEDS_LITTLE);
        prepare(task, move->to, move->box,
                span == bytes       ? LW_OVERWRITES
                : span / 2 <= bytes ? LW_NEEDS_ALL
                                    : LW_NEEDS_LITTLE);
    }
    uintptr_t to = (uintptr_t)move->to.start, from = (uintptr_t)move->from.start;
    bool is_apart = to + span <= from || from + lw_span(move->from, move->box) <= to;
    struct work work = {move, move->box.width > BLOCK_BYTES && move->box.width > lw_host()->cache_size && is_apart};
    lw_workers_share(task, &(struct lw_loop){.run = move_blocks,
                                             .data = &work,
                                             .count = LW_DIVIDE_UP(bytes, BLOCK_BYTES),
                                             .nanoseconds = nanoseconds});
    lw_profile_add(LW_COPYING, start, bytes);
}
