struct Sample {
    float kx, ky, kz, magnitude;
};

/* The Q matrix of MRI reconstruction: each voxel sums a complex exponential over the samples of k-space. */
kernel void mri_q(global float2 *q, global const float *x, global const float *y, global const float *z,
                  constant struct Sample *samples, int sample_count)
{
    int voxel = get_group_id(0) * get_local_size(0) + get_local_id(0);
    float sx = x[voxel], sy = y[voxel], sz = z[voxel];
    float real = 0.0f, imaginary = 0.0f;
    for (int k = 0; k < sample_count; k++) {
        float phase = 2.0f * M_PI_F * (samples[k].kx * sx + samples[k].ky * sy + samples[k].kz * sz);
        real += samples[k].magnitude * cos(phase);
        imaginary += samples[k].magnitude * sin(phase);
    }
    q[voxel] = (float2)(real, imaginary);
}
