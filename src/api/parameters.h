/* How entry_points.h writes parameters: (TYPE, NAME) for a handle or an address, or else (TYPE, NAME, KIND), where the
 * kind tells lw_show_value how a trace shows it. */
#pragma once

#include <CL/cl_icd.h>

typedef void lw_context_error_handler(const char *, const void *, size_t, void *);
typedef void lw_program_handler(cl_program, void *);
typedef void lw_native_handler(void *);
typedef void lw_event_handler(cl_event, cl_int, void *);
typedef void lw_memory_handler(cl_mem, void *);
typedef void lw_svm_free_handler(cl_command_queue, cl_uint, void **, void *);
typedef void lw_context_handler(cl_context, void *);

/* Those that many entry points share. */
#define LW_P_ORDER (cl_uint, num_events_in_wait_list, u), (const cl_event *, event_wait_list, l), (cl_event *, event, H)
#define LW_P_QUERY (size_t, param_value_size, z), (void *, param_value, A), (size_t *, param_value_size_ret, S)
#define LW_P_RECORDED \
    (cl_command_buffer_khr, command_buffer), (cl_command_queue, queue), (const cl_properties *, properties, o)
#define LW_P_SYNC \
    (cl_uint, num_sync_points_in_wait_list, u), (const cl_sync_point_khr *, sync_point_wait_list, y), \
        (cl_sync_point_khr *, sync_point, U), (cl_mutable_command_khr *, mutable_handle, H)
#define LW_P_DEVICES (cl_uint, num_devices, u), (const cl_device_id *, device_list, l)
#define LW_P_RANGE \
    (cl_uint, work_dim, u), (const size_t *, global_work_offset, d), (const size_t *, global_work_size, d)
#define LW_P_ERRCODE (cl_int *, errcode_ret, E)
#define LW_P_QUEUE (cl_command_queue, queue)
#define LW_P_KERNEL (cl_kernel, kernel, k)
#define LW_P_CONTEXT (cl_context, context)
#define LW_P_FLAGS (cl_mem_flags, flags, m)

/* LW_MAP applies F to the place from the end and the fields of each parameter. */
#define LW_FIELDS(...) __VA_ARGS__
#define LW_APPLY(F, ...) F(__VA_ARGS__)
#define LW_MAP_1(F, item) LW_APPLY(F, 1, LW_FIELDS item)
#define LW_MAP_2(F, item, ...) LW_APPLY(F, 2, LW_FIELDS item), LW_MAP_1(F, __VA_ARGS__)
#define LW_MAP_3(F, item, ...) LW_APPLY(F, 3, LW_FIELDS item), LW_MAP_2(F, __VA_ARGS__)
#define LW_MAP_4(F, item, ...) LW_APPLY(F, 4, LW_FIELDS item), LW_MAP_3(F, __VA_ARGS__)
#define LW_MAP_5(F, item, ...) LW_APPLY(F, 5, LW_FIELDS item), LW_MAP_4(F, __VA_ARGS__)
#define LW_MAP_6(F, item, ...) LW_APPLY(F, 6, LW_FIELDS item), LW_MAP_5(F, __VA_ARGS__)
#define LW_MAP_7(F, item, ...) LW_APPLY(F, 7, LW_FIELDS item), LW_MAP_6(F, __VA_ARGS__)
#define LW_MAP_8(F, item, ...) LW_APPLY(F, 8, LW_FIELDS item), LW_MAP_7(F, __VA_ARGS__)
#define LW_MAP_9(F, item, ...) LW_APPLY(F, 9, LW_FIELDS item), LW_MAP_8(F, __VA_ARGS__)
#define LW_MAP_10(F, item, ...) LW_APPLY(F, 10, LW_FIELDS item), LW_MAP_9(F, __VA_ARGS__)
#define LW_MAP_11(F, item, ...) LW_APPLY(F, 11, LW_FIELDS item), LW_MAP_10(F, __VA_ARGS__)
#define LW_MAP_12(F, item, ...) LW_APPLY(F, 12, LW_FIELDS item), LW_MAP_11(F, __VA_ARGS__)
#define LW_MAP_13(F, item, ...) LW_APPLY(F, 13, LW_FIELDS item), LW_MAP_12(F, __VA_ARGS__)
#define LW_MAP_14(F, item, ...) LW_APPLY(F, 14, LW_FIELDS item), LW_MAP_13(F, __VA_ARGS__)
#define LW_MAP_15(F, item, ...) LW_APPLY(F, 15, LW_FIELDS item), LW_MAP_14(F, __VA_ARGS__)
#define LW_MAP_16(F, item, ...) LW_APPLY(F, 16, LW_FIELDS item), LW_MAP_15(F, __VA_ARGS__)
#define LW_SEVENTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, chosen, ...) chosen
#define LW_MAP(F, ...) \
    LW_SEVENTEENTH(__VA_ARGS__, LW_MAP_16, LW_MAP_15, LW_MAP_14, LW_MAP_13, LW_MAP_12, LW_MAP_11, LW_MAP_10, LW_MAP_9, \
                   LW_MAP_8, LW_MAP_7, LW_MAP_6, LW_MAP_5, LW_MAP_4, LW_MAP_3, LW_MAP_2, LW_MAP_1, )(F, __VA_ARGS__)
