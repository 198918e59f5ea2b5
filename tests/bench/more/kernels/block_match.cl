#define BLOCK 8
#define RANGE 8

/* Motion estimation: a group for each block of the frame, a work-item for each displacement. */
kernel void block_match(global ushort *differences, global const uchar *frame, global const uchar *reference,
                        int width, int height)
{
    int left = get_group_id(0) * BLOCK, top = get_group_id(1) * BLOCK;
    int dx = (int)get_local_id(0) - RANGE, dy = (int)get_local_id(1) - RANGE;
    unsigned int sum = 0;
    for (int y = 0; y < BLOCK; y++) {
        int row = clamp(top + y + dy, 0, height - 1);
        for (int x = 0; x < BLOCK; x++) {
            int column = clamp(left + x + dx, 0, width - 1);
            sum += abs(frame[(top + y) * width + left + x] - reference[row * width + column]);
        }
    }
    int block = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    differences[(block * 2 * RANGE + get_local_id(1)) * 2 * RANGE + get_local_id(0)] = sum;
}
