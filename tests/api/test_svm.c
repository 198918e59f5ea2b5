/* Shared virtual memory. */
#include "api/common.h"

#include <stdatomic.h>

static void free_shared(void *pointer)
{
    clSVMFree(lw_test.context, pointer);
}

static void *new_shared(cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    return lw_test_own(clSVMAlloc(lw_test.context, flags, size, alignment), free_shared);
}

static void an_allocation_has_its_alignment_and_its_size(void **state)
{
    (void)state;
    for (cl_uint alignment = 0; alignment <= 1 << 21; alignment = alignment ? 8 * alignment : 1) {
        char *start = new_shared(0, 1000, alignment);
        assert_int_equal((uintptr_t)start % (alignment ? alignment : sizeof(cl_long16)), 0);
        assert_cl(clEnqueueSVMMemFill(lw_test.queue, start, "x", 1, 1000, NO_EVENTS));
        assert_int_equal(clEnqueueSVMMemFill(lw_test.queue, start + 1, "x", 1, 1000, NO_EVENTS), CL_INVALID_VALUE);
    }
    assert_null(clSVMAlloc(lw_test.context, 0, 0, 0));
    assert_null(clSVMAlloc(lw_test.context, 0, SIZE_MAX, 0));
    assert_null(clSVMAlloc(lw_test.context, 0, 4, 24));
    assert_null(clSVMAlloc(lw_test.context, CL_MEM_SVM_ATOMICS, 4, 0));
    assert_null(clSVMAlloc(lw_test.context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, 0));
}

static void fills_copies_and_maps_work_on_any_part(void **state)
{
    (void)state;
    cl_command_queue queue = lw_test.queue;
    char *text = new_shared(0, 13, 0);
    assert_cl(clEnqueueSVMMemFill(queue, text, "ab", 2, 12, NO_EVENTS));
    assert_cl(clEnqueueSVMMemcpy(queue, CL_FALSE, text + 9, "xyz", 4, NO_EVENTS));
    assert_cl(clEnqueueSVMMemcpy(queue, CL_FALSE, text + 1, text + 9, 3, NO_EVENTS));
    assert_int_equal(clEnqueueSVMMemcpy(queue, CL_FALSE, text + 1, text, 2, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    assert_int_equal(clEnqueueSVMMemFill(queue, text + 1, "ab", 2, 2, NO_EVENTS), CL_INVALID_VALUE);
    assert_cl(clEnqueueSVMMigrateMem(queue, 1, (const void *[]){text}, NULL, 0, NO_EVENTS));
    assert_cl(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, text, 13, NO_EVENTS));
    assert_string_equal(text, "axyzababaxyz");
    assert_cl(clEnqueueSVMUnmap(queue, text, NO_EVENTS));
}

struct link {
    struct link *next;
    cl_long value;
};

static void a_kernel_follows_pointers_into_shared_and_ordinary_memory(void **state)
{
    (void)state;
    enum { LISTS = 37 };
    cl_kernel kernel = lw_test_kernel("struct link { global struct link *next; long value; };"
                                      "kernel void k(global struct link *heads) {"
                                      " global struct link *head = &heads[get_global_id(0)];"
                                      " for (global struct link *l = head->next; l; l = l->next)"
                                      "  head->value += l->value; }",
                                      "-cl-std=CL3.0");
    struct link *heads = (struct link *)new_shared(CL_MEM_SVM_FINE_GRAIN_BUFFER, (LISTS + 1) * sizeof *heads, 0) + 1;
    struct link *tail = NULL;
    for (int i = 0; i < LISTS; i++) {
        struct link *link =
            i % 2 ? lw_test_allocate(sizeof *link) : new_shared(CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof *link, 0);
        *link = (struct link){tail, i};
        heads[i] = (struct link){tail = link, 0};
    }
    assert_cl(clSetKernelArgSVMPointer(kernel, 0, heads));
    assert_cl(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof(cl_bool), &(cl_bool){1}));
    lw_test_launch_array(kernel, LW_RANGE(LISTS), NULL, 0);
    for (int i = 0; i < LISTS; i++)
        assert_int_equal(heads[i].value, i * (i + 1) / 2);
}

/* The first launches need no answer and are short. The last must still not run in the thread that has to answer. */
static void a_running_kernel_and_the_host_talk_through_atomics(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel("kernel void k(global atomic_int *word) {"
                                      " atomic_fetch_add(word, 1);"
                                      " while (atomic_load(word) < 10) {}"
                                      " atomic_fetch_add(word, 100); }",
                                      "-cl-std=CL3.0");
    atomic_int *word = new_shared(CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, sizeof *word, 0);
    assert_cl(clSetKernelArgSVMPointer(kernel, 0, word));
    for (int i = 0; i < 3; i++) {
        *word = 10;
        lw_test_launch_array(kernel, LW_RANGE(1), NULL, 0);
    }
    *word = 0;
    assert_cl(clEnqueueNDRangeKernel(lw_test.queue, kernel, 1, NULL, &(size_t){1}, NULL, NO_EVENTS));
    while (*word == 0)
        usleep(100);
    *word += 20;
    assert_cl(clFinish(lw_test.queue));
    assert_int_equal(*word, 121);
}

static void a_buffer_may_lie_in_an_allocation(void **state)
{
    (void)state;
    int *values = new_shared(CL_MEM_SVM_FINE_GRAIN_BUFFER, 8, 0);
    assert_not_made(CL_INVALID_BUFFER_SIZE, clCreateBuffer, lw_test.context, CL_MEM_USE_HOST_PTR, 9, values);
    cl_mem buffer = new_buffer(CL_MEM_USE_HOST_PTR, 8, values);
    assert_true(info(cl_bool, clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER));
    assert_false(info(cl_bool, clGetMemObjectInfo, new_buffer(0, 8, NULL), CL_MEM_USES_SVM_POINTER));
    values[1] = 5;
    assert_int_equal(int_at(buffer, 1), 5);
}

static void CL_CALLBACK note_pointers(cl_command_queue queue, cl_uint count, void *pointers[], void *copy)
{
    (void)queue;
    memcpy(copy, pointers, count * sizeof *pointers);
}

static void an_enqueued_free_waits_its_turn_or_is_left_to_a_callback(void **state)
{
    (void)state;
    int *freed = clSVMAlloc(lw_test.context, 0, sizeof *freed, 0), value = 0;
    void *kept = new_shared(0, 4, 0), *list[] = {freed}, *heard = NULL;
    cl_event gate = new_user_event();
    assert_cl(clEnqueueSVMMemFill(lw_test.queue, freed, &(int){6}, sizeof value, sizeof value, 1, &gate, NULL));
    assert_cl(clEnqueueSVMMemcpy(lw_test.queue, CL_FALSE, &value, freed, sizeof value, NO_EVENTS));
    assert_cl(clEnqueueSVMFree(lw_test.queue, 1, list, NULL, NULL, NO_EVENTS));
    list[0] = kept;
    assert_cl(clEnqueueSVMFree(lw_test.queue, 1, list, note_pointers, &heard, NO_EVENTS));
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clFinish(lw_test.queue));
    assert_int_equal(value, 6);
    assert_ptr_equal(heard, kept);
    assert_true(info(cl_bool, clGetMemObjectInfo, new_buffer(CL_MEM_USE_HOST_PTR, 4, kept), CL_MEM_USES_SVM_POINTER));

    assert_cl(clEnqueueSVMFree(lw_test.queue, 1, (void *[]){freed}, NULL, NULL, NO_EVENTS));
    assert_int_equal(clFinish(lw_test.queue), CL_OUT_OF_RESOURCES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_allocation_has_its_alignment_and_its_size),
        cmocka_unit_test(fills_copies_and_maps_work_on_any_part),
        cmocka_unit_test(a_kernel_follows_pointers_into_shared_and_ordinary_memory),
        cmocka_unit_test(a_running_kernel_and_the_host_talk_through_atomics),
        cmocka_unit_test(a_buffer_may_lie_in_an_allocation),
        cmocka_unit_test(an_enqueued_free_waits_its_turn_or_is_left_to_a_callback),
    };
    return run_on_four_units(tests);
}
