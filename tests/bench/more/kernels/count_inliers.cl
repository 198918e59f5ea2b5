/* For each of some lines, as RANSAC draws them, the number of points that lie near it. A group has one line. */
kernel void count_inliers(global int *counts, global const float4 *lines, global const float *xs,
                          global const float *ys, int points, float margin)
{
    int line = get_group_id(0);
    if (get_local_id(0) == 0)
        counts[line] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int i = get_local_id(0); i < points; i += get_local_size(0))
        if (fabs(lines[line].x * xs[i] + lines[line].y * ys[i] + lines[line].z) < margin)
            atomic_inc(&counts[line]);
}
