/* The cheapest way down a grid, by dynamic programming over several rows at once. Groups overlap by a halo. */
kernel void pathfinder(global int *result, global const int *wall, global const int *start, int columns, int rows,
                       local int *previous, local int *current)
{
    int size = get_local_size(0), tx = get_local_id(0);
    int x = (size - 2 * rows) * get_group_id(0) - rows + tx;
    bool valid = x >= 0 && x < columns;
    int west = x > 0 ? tx - 1 : tx;
    int east = x < columns - 1 ? tx + 1 : tx;
    if (valid)
        previous[tx] = start[x];
    barrier(CLK_LOCAL_MEM_FENCE);

    bool computed = false;
    for (int row = 0; row < rows; row++) {
        computed = valid && tx > row && tx < size - row - 1;
        if (computed) {
            int shortest = min(min(previous[west], previous[tx]), previous[east]);
            current[tx] = shortest + wall[row * columns + x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (computed)
            previous[tx] = current[tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (computed)
        result[x] = current[tx];
}
