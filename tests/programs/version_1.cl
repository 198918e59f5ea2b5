/* The source of version_*.bin, built with -cl-std=CL3.0. It uses each kind of argument and of variable. */
typedef struct {
    int slope, base;
} line;

constant int primes[] = {2, 3, 5, 7};
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
global int visits = 100;

kernel void mirror(global int *out, local int *values, line l, read_only image2d_t squares, sampler_t sampler)
{
    local int shared;
    int i = get_global_id(0), me = get_local_id(0);
    values[me] = l.slope * i + l.base;
    if (me == 0)
        shared = 20000;
    barrier(CLK_LOCAL_MEM_FENCE);
    float roots = sqrt(read_imagef(squares, sampler, (int2)(i, 0)).x) + sqrt(read_imagef(squares, nearest, (int2)0).x);
    out[i] = values[get_local_size(0) - 1 - me] + primes[i % 4] + convert_int_rte(roots) + shared;
    if (atomic_inc(&visits) < 0)
        printf("%s %d\n", "overflow at", i);
}

kernel void answer(global int *out)
{
    *out = visits;
}
