#define BINS 20
#define GROUP 128

/* Two-point angular correlation: a histogram, for each group, of the angles between its stars and all of another
 * catalogue. The edges of the bins are falling cosines. */
kernel void angular_pairs(global uint *histograms, global const float *stars, global const float *others,
                          constant float *edges, int other_count)
{
    local uint bins[BINS];
    local float ox[GROUP], oy[GROUP], oz[GROUP];
    int tid = get_local_id(0), star = get_global_id(0);
    if (tid < BINS)
        bins[tid] = 0;
    float x = stars[3 * star], y = stars[3 * star + 1], z = stars[3 * star + 2];

    for (int first = 0; first < other_count; first += GROUP) {
        barrier(CLK_LOCAL_MEM_FENCE);
        ox[tid] = others[3 * (first + tid)];
        oy[tid] = others[3 * (first + tid) + 1];
        oz[tid] = others[3 * (first + tid) + 2];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < GROUP; k++) {
            float cosine = x * ox[k] + y * oy[k] + z * oz[k];
            unsigned int low = 0, high = BINS;
            while (high > low + 1) {
                unsigned int middle = (low + high) / 2;
                if (cosine >= edges[middle])
                    high = middle;
                else
                    low = middle;
            }
            if (cosine >= edges[BINS])
                atomic_inc(&bins[low]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tid < BINS)
        histograms[get_group_id(0) * BINS + tid] = bins[tid];
}
