/* Divides each row by its length. A group has a row, and each of its work-items adds up all of the partial sums. */
kernel void normalize_rows(global float *out, global const float *rows, local float *partial, int width)
{
    int me = get_local_id(0), size = get_local_size(0), start = get_group_id(0) * width;
    float sum = 0;
    for (int x = me; x < width; x += size)
        sum += rows[start + x] * rows[start + x];
    partial[me] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    float total = 0;
    for (int other = 0; other < size; other++)
        total += partial[other];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int x = me; x < width; x += size)
        out[start + x] = rows[start + x] * rsqrt(total);
}
