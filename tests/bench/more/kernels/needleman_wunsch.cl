#define LENGTH 32

int maximum(int a, int b, int c)
{
    int larger = a > b ? a : b;
    return larger > c ? larger : c;
}

/* Global alignment of a pair of sequences in each group. The table is filled by anti-diagonals. */
kernel void needleman_wunsch(global int *last_row, global const uchar *first, global const uchar *second,
                             constant int *similarity, int penalty)
{
    local int score[LENGTH + 1][LENGTH + 1];
    local int match[LENGTH][LENGTH];
    int tx = get_local_id(0), base = get_group_id(0) * LENGTH;
    for (int y = 0; y < LENGTH; y++)
        match[y][tx] = similarity[first[base + y] * 20 + second[base + tx]];
    if (tx == 0)
        score[0][0] = 0;
    score[0][tx + 1] = score[tx + 1][0] = -(tx + 1) * penalty;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int m = 0; m < LENGTH; m++) {
        if (tx <= m) {
            int x = tx + 1, y = m - tx + 1;
            score[y][x] = maximum(score[y - 1][x - 1] + match[y - 1][x - 1], score[y][x - 1] - penalty,
                                  score[y - 1][x] - penalty);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int m = LENGTH - 2; m >= 0; m--) {
        if (tx <= m) {
            int x = tx + LENGTH - m, y = LENGTH - tx;
            score[y][x] = maximum(score[y - 1][x - 1] + match[y - 1][x - 1], score[y][x - 1] - penalty,
                                  score[y - 1][x] - penalty);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    last_row[base + tx] = score[LENGTH][tx + 1];
}
