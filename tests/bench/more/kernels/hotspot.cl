#define BLOCK 16
#define IN_RANGE(x, low, high) ((x) >= (low) && (x) <= (high))

/* Several steps of heat flow on a chip. Each block loads a halo, and its valid area shrinks by a cell a step. */
kernel void hotspot(global float *after, global const float *before, global const float *power, int columns, int rows,
                    int steps, float across, float down, float ambient)
{
    local float temperature[BLOCK][BLOCK], heat[BLOCK][BLOCK], next[BLOCK][BLOCK];
    int tx = get_local_id(0), ty = get_local_id(1);
    int inner = BLOCK - 2 * steps;
    int x = inner * get_group_id(0) - steps + tx;
    int y = inner * get_group_id(1) - steps + ty;
    bool on_chip = IN_RANGE(x, 0, columns - 1) && IN_RANGE(y, 0, rows - 1);
    if (on_chip) {
        temperature[ty][tx] = before[y * columns + x];
        heat[ty][tx] = power[y * columns + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int north = y > 0 ? ty - 1 : ty, south = y < rows - 1 ? ty + 1 : ty;
    int west = x > 0 ? tx - 1 : tx, east = x < columns - 1 ? tx + 1 : tx;
    bool computed = false;
    for (int i = 0; i < steps; i++) {
        computed = false;
        if (on_chip && IN_RANGE(tx, i + 1, BLOCK - i - 2) && IN_RANGE(ty, i + 1, BLOCK - i - 2)) {
            computed = true;
            float here = temperature[ty][tx];
            next[ty][tx] = here + heat[ty][tx] + (temperature[south][tx] + temperature[north][tx] - 2.0f * here) * across +
                           (temperature[ty][east] + temperature[ty][west] - 2.0f * here) * across + (ambient - here) * down;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i == steps - 1)
            break;
        if (computed)
            temperature[ty][tx] = next[ty][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (computed)
        after[y * columns + x] = next[ty][tx];
}
