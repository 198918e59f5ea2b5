/* A launch from the host, with all that it and its children enqueue, and their events. This part only keeps account
 * of what waits for what; children.c runs them. A member is complete once it and all its descendants have run. */
#pragma once

#include "runtime/build/code.h"
#include "support/buffer.h"

#include <CL/cl.h>
#include <pthread.h>
#include <sys/queue.h>

/* A member's wait for one event. */
struct lw_child_wait {
    struct lw_child_wait *next; /* on the same event */
    struct lw_member *member;
};

/* It is followed by its waits, the sizes of its local arguments, and its literal. */
struct lw_member {
    struct lw_family *family;
    struct lw_routine *routine; /* NULL in a marker */
    struct lw_ndrange range;
    uint64_t *local_bytes;
    void *literal; /* what its block has captured */
    uint32_t literal_bytes;
    size_t bytes;     /* of all that */
    uint64_t started; /* nanoseconds; these two are set by whoever runs it */
    uint64_t ended;
    bool is_rehearsal; /* see lw_rehearse */
    atomic_bool has_seen_events;

    /* The family's lock guards the rest. */
    struct lw_member *parent;
    STAILQ_ENTRY(lw_member) link; /* among the ready ones */
    unsigned obstacles;           /* events to wait for */
    unsigned unfinished;          /* itself, and its children that are not complete */
    cl_int status;                /* the first failure; if that comes before it has run, it does not run */
    int64_t event;                /* or 0 */
    struct lw_child_wait waits[];
};

struct lw_family {
    const struct lw_kernel_run *origin; /* from the host */
    int64_t default_queue;
    _Atomic(const char *) refusal; /* why the last enqueue failed that did, or NULL */

    pthread_mutex_t lock; /* guards the rest */
    STAILQ_HEAD(, lw_member) ready;
    struct lw_buffer events; /* see family.c */
    uint32_t first_free_event;
    size_t bytes; /* of the members that are not complete */
};

/* `root` stands for the launch from the host. It is not freed. */
void lw_family_open(struct lw_family *family, struct lw_member *root);
void lw_family_close(struct lw_family *family);

/* Takes the child over, which is from malloc, and returns what lw_launch.enqueue does. */
int64_t lw_family_add(struct lw_member *parent, struct lw_member *child, uint32_t wait_count, const int64_t *wait_list,
                      bool wants_event);
/* Takes up to `room` members that wait for nothing more. */
size_t lw_family_take(struct lw_family *family, struct lw_member **members, size_t room);
/* The member itself has run, or is not to. It may be freed. */
void lw_family_end(struct lw_member *member, cl_int status);
/* For when nothing is left to set them: fails the user events that members wait for. False if there are none. */
bool lw_family_fail_user_events(struct lw_family *family);

/* Answers an enum lw_question about events. */
int64_t lw_family_answer(struct lw_family *family, uint32_t question, int64_t handle, int64_t number, void *pointer);
