/* What the machine itself can do, with no OpenCL: multiply-adds in registers, and reading memory.
 * Usage: cc -O2 -march=native -ffp-contract=fast -fopenmp peak.c -o peak && OMP_NUM_THREADS=N ./peak */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef float vector __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));
enum { LANES = sizeof(vector) / sizeof(float), CHAINS = 12, ROUNDS = 1 << 20, JOBS = 64, BYTES = 1 << 30, TRIES = 10 };

static volatile float unknown = 0.5f;
static vector *memory;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static float multiply_and_add(int job)
{
    vector chains[CHAINS], factor = (vector){0} + unknown, sum = {0};
    for (int i = 0; i < CHAINS; i++)
        chains[i] = factor + (float)(job + i);
    for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 12
        for (int i = 0; i < CHAINS; i++)
            chains[i] = chains[i] * factor + factor;
    }
#pragma GCC unroll 12
    for (int i = 0; i < CHAINS; i++)
        sum += chains[i];
    return sum[0] + sum[LANES - 1];
}

/* Four streams keep more loads in flight than one. */
static float read_memory(int job)
{
    size_t length = BYTES / sizeof(vector) / JOBS / 4;
    const vector *part = memory + 4 * length * job;
    vector sum = {0};
    for (size_t i = 0; i < length; i++)
        sum += (part[i] + part[length + i]) + (part[2 * length + i] + part[3 * length + i]);
    return sum[0] + sum[LANES - 1];
}

static double best_seconds(float (*run)(int job))
{
    double best = 1e9;
    for (int try = 0; try < TRIES; try++) {
        double start = now();
        float sum = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : sum)
        for (int job = 0; job < JOBS; job++)
            sum += run(job);
        double seconds = now() - start;
        best = sum >= 0 && seconds < best ? seconds : best;
    }
    return best;
}

int main(void)
{
    memory = aligned_alloc(sizeof(vector), BYTES);
    if (!memory)
        return 1;
    memset(memory, 1, BYTES);
    printf("%.0f GFLOP/s\n", 2e-9 * LANES * CHAINS * ROUNDS * JOBS / best_seconds(multiply_and_add));
    printf("%.1f GB/s\n", 1e-9 * BYTES / best_seconds(read_memory));
    free(memory);
    return 0;
}
