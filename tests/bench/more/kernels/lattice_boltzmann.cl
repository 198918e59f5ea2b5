constant int step_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
constant int step_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constant int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
constant float weight[9] = {4.0f / 9, 1.0f / 9, 1.0f / 9, 1.0f / 9, 1.0f / 9, 1.0f / 36, 1.0f / 36, 1.0f / 36, 1.0f / 36};

/* One step of D2Q9 flow on a periodic grid: pull from the neighbours, then collide or bounce back. */
kernel void lattice_boltzmann(global float *next, global const float *now, global const uchar *obstacle, int width,
                              int height, float omega)
{
    int x = get_global_id(0), y = get_global_id(1);
    int cells = width * height, cell = y * width + x;
    float f[9];
    for (int i = 0; i < 9; i++) {
        int from_x = (x - step_x[i] + width) % width;
        int from_y = (y - step_y[i] + height) % height;
        f[i] = now[i * cells + from_y * width + from_x];
    }
    if (obstacle[cell]) {
        for (int i = 0; i < 9; i++)
            next[i * cells + cell] = f[opposite[i]];
        return;
    }
    float density = 0.0f, ux = 0.0f, uy = 0.0f;
    for (int i = 0; i < 9; i++) {
        density += f[i];
        ux += step_x[i] * f[i];
        uy += step_y[i] * f[i];
    }
    ux /= density;
    uy /= density;
    for (int i = 0; i < 9; i++) {
        float along = 3.0f * (step_x[i] * ux + step_y[i] * uy);
        float equilibrium = weight[i] * density * (1.0f + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
        next[i * cells + cell] = f[i] + omega * (equilibrium - f[i]);
    }
}
