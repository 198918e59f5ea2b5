/* What the tests of the API share. The fixture owns the objects that the functions here return. */
#pragma once

#include "support/test.h"

#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* So many on any machine, so that commands overlap and the device can be partitioned. */
enum { COMPUTE_UNITS = 4 };
#define run_on_four_units(tests) (setenv("LANEWISE_THREADS", "4", 1), lw_test_run(tests))

/* The last three arguments of a clEnqueue call that waits for nothing and gives no event. */
#define NO_EVENTS 0, NULL, NULL

/* The answer of a clGet*Info function, which must have exactly this type's size. */
#define info(type, get, object, name) \
    ({ \
        type answer_; \
        size_t size_; \
        assert_cl(get(object, name, sizeof answer_, (void *)&answer_, &size_)); \
        assert_int_equal(size_, sizeof answer_); \
        answer_; \
    })

/* An extension's function, of the type that Khronos's headers give it. */
#define extension(name) ((__typeof__(name) *)find_extension(#name))
/* The same, of the type that api/entry_points.h gives it: Khronos's headers may be of another revision. */
#define call(khronos, ours) ((__typeof__(lw_api_##ours) *)find_extension(#khronos))

static inline void *find_extension(const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(lw_test.platform, name);
    assert_non_null(function);
    return function;
}

#define device_info(type, name) info(type, clGetDeviceInfo, lw_test.device, name)

/* These two call a function whose last parameter takes the error code. */
#define make(create, ...) \
    ({ \
        cl_int code_ = 1; \
        __auto_type made_ = create(__VA_ARGS__, &code_); \
        assert_cl(code_); \
        assert_non_null(made_); \
        made_; \
    })

#define assert_not_made(expected, create, ...) \
    ({ \
        cl_int code_ = 1; \
        assert_null(create(__VA_ARGS__, &code_)); \
        assert_int_equal(code_, expected); \
    })

#define DEFINE_KEEP(name, type, release) \
    static inline void release_##name(void *object) \
    { \
        assert_cl(release(object)); \
    } \
    static inline type keep_##name(type object) \
    { \
        return lw_test_own(object, release_##name); \
    }

DEFINE_KEEP(device, cl_device_id, clReleaseDevice)
DEFINE_KEEP(context, cl_context, clReleaseContext)
DEFINE_KEEP(queue, cl_command_queue, clReleaseCommandQueue)
DEFINE_KEEP(event, cl_event, clReleaseEvent)
DEFINE_KEEP(memory, cl_mem, clReleaseMemObject)
DEFINE_KEEP(sampler, cl_sampler, clReleaseSampler)

/* Calls a clEnqueue function, given all but its last argument, and returns the event. */
#define event_of(enqueue, ...) \
    ({ \
        cl_event event_ = NULL; \
        assert_cl(enqueue(__VA_ARGS__, &event_)); \
        keep_event(event_); \
    })

static inline cl_command_queue new_queue(cl_command_queue_properties flags)
{
    return keep_queue(make(clCreateCommandQueue, lw_test.context, lw_test.device, flags));
}

static inline cl_event new_user_event(void)
{
    return keep_event(make(clCreateUserEvent, lw_test.context));
}

static inline cl_mem new_buffer(cl_mem_flags flags, size_t size, void *host_pointer)
{
    return keep_memory(make(clCreateBuffer, lw_test.context, flags, size, host_pointer));
}

static inline cl_mem new_sub_buffer(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size)
{
    cl_buffer_region region = {origin, size};
    return keep_memory(make(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region));
}

static inline cl_int status_of(cl_event event)
{
    return info(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static inline unsigned char *random_bytes(struct lw_random *random, size_t size)
{
    unsigned char *bytes = lw_test_allocate(size);
    lw_random_fill(random, bytes, size);
    return bytes;
}

static inline void assert_holds(cl_mem buffer, const void *expected, size_t size)
{
    unsigned char *actual = lw_test_allocate(size);
    lw_test_read(buffer, actual, size);
    assert_memory_equal(actual, expected, size);
}

static inline sem_t *new_semaphore(void)
{
    sem_t *semaphore = lw_test_allocate(sizeof *semaphore);
    assert_int_equal(sem_init(semaphore, 0, 0), 0);
    return semaphore;
}

/* An event's callback. */
static inline void CL_CALLBACK post_semaphore(cl_event event, cl_int status, void *semaphore)
{
    (void)event, (void)status;
    sem_post(semaphore);
}

/* A native kernel, whose arguments are pointers to two semaphores. */
static inline void CL_CALLBACK post_and_wait(void *arguments)
{
    sem_t **semaphores = arguments;
    sem_post(semaphores[0]);
    sem_wait(semaphores[1]);
}

/* Stores `value` in the int at `place` of a buffer, after the given event if there is one. */
static inline cl_event store(cl_command_queue queue, cl_mem buffer, size_t place, int value, cl_event after)
{
    return event_of(clEnqueueFillBuffer, queue, buffer, &value, sizeof value, place * sizeof value, sizeof value,
                    after ? 1 : 0, after ? &after : NULL);
}

static inline int int_at(cl_mem buffer, size_t place)
{
    int value;
    assert_cl(
        clEnqueueReadBuffer(lw_test.queue, buffer, CL_TRUE, place * sizeof value, sizeof value, &value, NO_EVENTS));
    return value;
}
