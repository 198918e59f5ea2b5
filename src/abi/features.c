#include "abi/features.h"

#include "support/macros.h"

#include <stddef.h>

/* Most versions have no patch level. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* Joined by spaces, the names must stay below 2,048 bytes: fosphor reads them into an array of that size. */
const struct lw_feature lw_extensions[] = {
    {"cl_khr_byte_addressable_store", 1, 0},
    {"cl_khr_global_int32_base_atomics", 1, 0},
    {"cl_khr_global_int32_extended_atomics", 1, 0},
    {"cl_khr_local_int32_base_atomics", 1, 0},
    {"cl_khr_local_int32_extended_atomics", 1, 0},
    {"cl_khr_int64_base_atomics", 1, 0},
    {"cl_khr_int64_extended_atomics", 1, 0},
    {"cl_khr_fp16", 1, 0},
    {"cl_khr_fp64", 1, 0},
    {"cl_khr_3d_image_writes", 1, 0},
    {"cl_khr_depth_images", 1, 0},
    {"cl_khr_image2d_from_buffer", 1, 0},
    {"cl_khr_subgroups", 1, 0},
    {"cl_khr_subgroup_ballot", 1, 0},
    {"cl_khr_subgroup_clustered_reduce", 1, 0},
    {"cl_khr_subgroup_extended_types", 1, 0},
    {"cl_khr_subgroup_non_uniform_arithmetic", 1, 0},
    {"cl_khr_subgroup_non_uniform_vote", 1, 0},
    {"cl_khr_subgroup_rotate", 1, 0},
    {"cl_khr_subgroup_shuffle", 1, 0},
    {"cl_khr_subgroup_shuffle_relative", 1, 0},
    {"cl_intel_subgroups", 1, 0},
    {"cl_intel_subgroups_char", 1, 0},
    {"cl_intel_subgroups_short", 1, 1},
    {"cl_intel_subgroups_long", 1, 0},
    {"cl_intel_subgroup_local_block_io", 1, 0},
    {"cl_intel_spirv_subgroups", 1, 0},
    {"cl_intel_required_subgroup_size", 1, 0},
    {"cl_intel_devicelib_assert", 1, 0},
    {"cl_intel_device_attribute_query", 1, 0},
    {"cl_ext_float_atomics", 1, 0},
    {"cl_ext_cxx_for_opencl", 1, 0},
    {"cl_khr_expect_assume", 1, 0},
    {"cl_khr_kernel_clock", 1, 0},
    {"cl_khr_extended_bit_ops", 1, 0},
    {"cl_khr_integer_dot_product", 2, 0},
    {"cl_khr_icd", 2, 0},
    {"cl_khr_create_command_queue", 1, 0},
    {"cl_intel_unified_shared_memory", 1, 2},
    {"cl_ext_buffer_device_address", 1, 0, 2},
    {"cl_khr_command_buffer", 1, 0},
    {"cl_khr_command_buffer_mutable_dispatch", 0, 9, 5},
    {"cl_khr_device_uuid", 1, 0},
    {"cl_khr_extended_versioning", 1, 0},
    {"cl_khr_il_program", 1, 0},
    {"cl_khr_spirv_linkonce_odr", 1, 0},
    {"cl_khr_spirv_no_integer_wrap_decoration", 1, 0},
    {"cl_khr_spirv_queries", 1, 0},
    {"cl_khr_suggested_local_work_size", 1, 0},
    {0},
};

const struct lw_feature lw_language_features[] = {
    {"__opencl_c_3d_image_writes", 3, 0},
    {"__opencl_c_atomic_order_acq_rel", 3, 0},
    {"__opencl_c_atomic_order_seq_cst", 3, 0},
    {"__opencl_c_atomic_scope_all_devices", 3, 0},
    {"__opencl_c_atomic_scope_device", 3, 0},
    {"__opencl_c_device_enqueue", 3, 0},
    {"__opencl_c_ext_fp16_global_atomic_add", 3, 0},
    {"__opencl_c_ext_fp16_global_atomic_load_store", 3, 0},
    {"__opencl_c_ext_fp16_global_atomic_min_max", 3, 0},
    {"__opencl_c_ext_fp16_local_atomic_add", 3, 0},
    {"__opencl_c_ext_fp16_local_atomic_load_store", 3, 0},
    {"__opencl_c_ext_fp16_local_atomic_min_max", 3, 0},
    {"__opencl_c_ext_fp32_global_atomic_add", 3, 0},
    {"__opencl_c_ext_fp32_global_atomic_min_max", 3, 0},
    {"__opencl_c_ext_fp32_local_atomic_add", 3, 0},
    {"__opencl_c_ext_fp32_local_atomic_min_max", 3, 0},
    {"__opencl_c_ext_fp64_global_atomic_add", 3, 0},
    {"__opencl_c_ext_fp64_global_atomic_min_max", 3, 0},
    {"__opencl_c_ext_fp64_local_atomic_add", 3, 0},
    {"__opencl_c_ext_fp64_local_atomic_min_max", 3, 0},
    {"__opencl_c_fp64", 3, 0},
    {"__opencl_c_generic_address_space", 3, 0},
    {"__opencl_c_images", 3, 0},
    {"__opencl_c_int64", 3, 0},
    {"__opencl_c_integer_dot_product_input_4x8bit", 3, 0},
    {"__opencl_c_integer_dot_product_input_4x8bit_packed", 3, 0},
    {"__opencl_c_kernel_clock_scope_device", 3, 0},
    {"__opencl_c_kernel_clock_scope_sub_group", 3, 0},
    {"__opencl_c_kernel_clock_scope_work_group", 3, 0},
    {"__opencl_c_pipes", 3, 0},
    {"__opencl_c_program_scope_global_variables", 3, 0},
    {"__opencl_c_read_write_images", 3, 0},
    {"__opencl_c_subgroups", 3, 0},
    {"__opencl_c_work_group_collective_functions", 3, 0},
    {0},
};

const struct lw_feature lw_language_versions[] = {
    {"OpenCL C", 1, 0},
    {"OpenCL C", 1, 1},
    {"OpenCL C", 1, 2},
    {"OpenCL C", 2, 0},
    {"OpenCL C", 3, 0},
    {"OpenCL C", 3, 1},
    {0},
};

const struct lw_feature lw_il_versions[] = {
    {"SPIR-V", 1, 0}, {"SPIR-V", 1, 1}, {"SPIR-V", 1, 2}, {"SPIR-V", 1, 3},
    {"SPIR-V", 1, 4}, {"SPIR-V", 1, 5}, {"SPIR-V", 1, 6}, {0},
};

const char *const lw_spirv_instruction_sets[] = {"OpenCL.std", NULL};

const char *const lw_spirv_extensions[] = {
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_INTEL_subgroups",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_expect_assume",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_shader_clock",
    "SPV_KHR_subgroup_rotate",
    "SPV_KHR_uniform_group_instructions",
    NULL,
};

const unsigned lw_spirv_capabilities[] = {
    4,    /* Addresses */
    5,    /* Linkage */
    6,    /* Kernel */
    7,    /* Vector16 */
    8,    /* Float16Buffer */
    9,    /* Float16 */
    10,   /* Float64 */
    11,   /* Int64 */
    12,   /* Int64Atomics */
    13,   /* ImageBasic */
    14,   /* ImageReadWrite */
    17,   /* Pipes */
    18,   /* Groups */
    19,   /* DeviceEnqueue */
    20,   /* LiteralSampler */
    22,   /* Int16 */
    38,   /* GenericPointer */
    39,   /* Int8 */
    43,   /* Sampled1D */
    44,   /* Image1D */
    46,   /* SampledBuffer */
    47,   /* ImageBuffer */
    58,   /* SubgroupDispatch */
    61,   /* GroupNonUniform */
    62,   /* GroupNonUniformVote */
    63,   /* GroupNonUniformArithmetic */
    64,   /* GroupNonUniformBallot */
    65,   /* GroupNonUniformShuffle */
    66,   /* GroupNonUniformShuffleRelative */
    67,   /* GroupNonUniformClustered */
    71,   /* UniformDecoration */
    5055, /* ShaderClockKHR */
    5568, /* SubgroupShuffleINTEL */
    5569, /* SubgroupBufferBlockIOINTEL */
    5570, /* SubgroupImageBlockIOINTEL */
    5612, /* AtomicFloat32MinMaxEXT */
    5613, /* AtomicFloat64MinMaxEXT */
    5616, /* AtomicFloat16MinMaxEXT */
    5629, /* ExpectAssumeKHR */
    6017, /* DotProductInput4x8Bit */
    6018, /* DotProductInput4x8BitPacked */
    6019, /* DotProduct */
    6025, /* BitInstructions */
    6026, /* GroupNonUniformRotateKHR */
    6033, /* AtomicFloat32AddEXT */
    6034, /* AtomicFloat64AddEXT */
    6095, /* AtomicFloat16AddEXT */
    6400, /* GroupUniformArithmeticKHR */
};
const unsigned lw_spirv_capability_count = LW_COUNT(lw_spirv_capabilities);
