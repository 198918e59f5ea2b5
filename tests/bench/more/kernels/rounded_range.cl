/* A sum of two matrices in the loop that SYCL's compilers put around a kernel whose range they have rounded: a
 * work-item steps through the user's range like an odometer, and nearly always has one element. */
kernel void rounded_range(global float *sum, global const float *a, global const float *b, ulong width, ulong height)
{
    size_t x = get_global_id(0), y = get_global_id(1);
    bool is_left = x < width && y < height;
    while (is_left) {
        sum[y * width + x] = a[y * width + x] + b[y * width + x];
        x += get_global_size(0);
        if (x >= width) {
            x = get_global_id(0);
            y += get_global_size(1);
            is_left = y < height;
        }
    }
}
