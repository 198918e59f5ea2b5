#!/usr/bin/python3
"""Builds SYCL programs with conda-forge's DPC++, checks their results, and times them beside the peers.

Usage: sycl.py ICD_FILE. Run tests/bench/compare first, which installs the peers.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

PEERS = Path(os.environ.get("LANEWISE_PEERS", Path.home() / ".cache/lanewise-peers"))
ROUNDS = 3
SOURCE = r"""
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <sycl/sycl.hpp>
#include <vector>
using namespace sycl;

constexpr int N = 1 << 22, SIDE = 512, TILE = 16;
constexpr specialization_id<int> taps(1);
constexpr specialization_id<float> gain(0);
template <class T, access::address_space space = access::address_space::global_space>
using shared = atomic_ref<T, memory_order::relaxed, memory_scope::device, space>;

static float input(size_t i) { return float(i * 7 % 13); }

template <class T> static T *filled(queue &q, size_t count) {
    T *data = malloc_shared<T>(count, q);
    for (size_t i = 0; i < count; i++) data[i] = T(input(i));
    return data;
}

template <class F> static bool all(size_t count, F is_right) {
    for (size_t i = 0; i < count; i++)
        if (!is_right(i)) return false;
    return true;
}

static double best_time(queue &q, const std::function<void()> &launch) {
    double best = 1e9, total = 0;
    for (int run = 0; run < 4 || (total < 0.6 && run < 200); run++) {
        auto start = std::chrono::steady_clock::now();
        launch();
        q.wait_and_throw();
        double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        best = std::min(best, seconds), total += run ? seconds : 0;
    }
    return best;
}

static bool buffers(queue &q, double &time) {
    const size_t side = 2048;
    std::vector<float> from(side * side), to(side * side);
    for (size_t i = 0; i < from.size(); i++) from[i] = input(i);
    {
        buffer<float, 2> a(from.data(), {side, side}), b(to.data(), {side, side});
        time = best_time(q, [&] { q.submit([&](handler &h) {
            accessor in(a, h, read_only);
            accessor out(b, h, write_only, no_init);
            h.parallel_for(range(side - 2, side - 2), [=](id<2> at) {
                size_t y = at[0] + 1, x = at[1] + 1;
                out[y][x] = in[y - 1][x] + in[y + 1][x] + in[y][x - 1] + in[y][x + 1] - 4 * in[y][x];
            }); }); });
    }
    return all(side - 2, [&](size_t y) { return all(side - 2, [&](size_t x) {
        size_t i = (y + 1) * side + x + 1;
        return to[i] == from[i - side] + from[i + side] + from[i - 1] + from[i + 1] - 4 * from[i]; }); });
}

static bool shared_memory(queue &q, double &time) {
    float *x = filled<float>(q, N), *y = filled<float>(q, N);
    time = best_time(q, [&] { q.parallel_for(N - 5, [=](id<1> i) { y[i] = sycl::exp(-x[i]) * sycl::sin(x[i]); }); });
    return all(N - 5, [&](size_t i) { return std::abs(y[i] - std::exp(-x[i]) * std::sin(x[i])) < 1e-5f; });
}

static bool device_memory(queue &q, double &time) {
    float *host = filled<float>(q, N), *x = malloc_device<float>(N, q), *y = malloc_device<float>(N, q);
    q.memcpy(x, host, N * sizeof *x);
    q.fill(y, 5.0f, N);
    time = best_time(q, [&] { q.parallel_for(N / 2, [=](id<1> i) { y[i] = 2 * x[i] + y[i + N / 2]; }); });
    q.memcpy(host, y, N * sizeof *y).wait();
    return all(N, [&](size_t i) { return host[i] == (i < N / 2 ? 2 * input(i) + 5 : 5); });
}

static bool reductions(queue &q, double &time) {
    double *x = filled<double>(q, N), *sum = filled<double>(q, 1), wanted = 0;
    int *most = filled<int>(q, 1);
    property_list anew{property::reduction::initialize_to_identity()};
    time = best_time(q, [&] {
        q.parallel_for(range(N), reduction(sum, plus<>(), anew), reduction(most, maximum<>(), anew),
                       [=](id<1> i, auto &total, auto &top) { total += x[i] * x[i], top.combine(int(x[i])); }); });
    for (int i = 0; i < N; i++) wanted += x[i] * x[i];
    return *sum == wanted && *most == 12;
}

static bool float_atomics(queue &q, double &time) {
    const int count = 1 << 19, bins = 4096;
    float *x = filled<float>(q, count), *sums = filled<float>(q, bins + 2);
    time = best_time(q, [&] {
        q.fill(sums, 0.0f, bins + 2);
        q.parallel_for(count, [=](id<1> i) {
            shared<float>(sums[i * 31 % bins]).fetch_add(x[i]);
            shared<float>(sums[bins]).fetch_add(1);
            shared<float>(sums[bins + 1]).fetch_max(x[i]);
        }); });
    std::vector<float> wanted(bins);
    for (int i = 0; i < count; i++) wanted[i * 31 % bins] += x[i];
    return all(bins, [&](size_t i) { return sums[i] == wanted[i]; }) && sums[bins] == count && sums[bins + 1] == 12;
}

template <int size> static bool shuffles(queue &q, double &time) {
    int *x = filled<int>(q, N), *y = filled<int>(q, N);
    time = best_time(q, [&] { q.parallel_for(nd_range<1>(N, 128), [=](nd_item<1> it)
                                             [[sycl::reqd_sub_group_size(size)]] {
        sub_group lanes = it.get_sub_group();
        int own = x[it.get_global_id(0)], sum = own;
        for (int distance = size / 2; distance; distance /= 2) sum += permute_group_by_xor(lanes, sum, distance);
        int next = shift_group_left(lanes, own, 1);
        y[it.get_global_id(0)] = sum + (lanes.get_local_id() == size - 1 ? 0 : 1000 * next);
    }); });
    return all(N, [&](size_t i) {
        int sum = 0;
        for (size_t j = i / size * size; j < (i / size + 1) * size; j++) sum += x[j];
        return y[i] == sum + (i % size == size - 1 ? 0 : 1000 * x[i + 1]); });
}

static bool local_memory(queue &q, double &time) {
    float *a = filled<float>(q, SIDE * SIDE), *c = filled<float>(q, SIDE * SIDE);
    time = best_time(q, [&] { q.submit([&](handler &h) {
        local_accessor<float, 2> left({TILE, TILE}, h), right({TILE, TILE}, h);
        h.parallel_for(nd_range<2>({SIDE, SIDE}, {TILE, TILE}), [=](nd_item<2> it) {
            int row = it.get_global_id(0), column = it.get_global_id(1), y = it.get_local_id(0), x = it.get_local_id(1);
            float sum = 0;
            for (int start = 0; start < SIDE; start += TILE) {
                left[y][x] = a[row * SIDE + start + x], right[y][x] = a[(start + y) * SIDE + column];
                group_barrier(it.get_group());
                for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
                group_barrier(it.get_group());
            }
            c[row * SIDE + column] = sum;
        }); }); });
    return all(SIDE * SIDE / 37, [&](size_t sample) {
        size_t i = sample * 37;
        float sum = 0;
        for (int k = 0; k < SIDE; k++) sum += a[i / SIDE * SIDE + k] * a[k * SIDE + i % SIDE];
        return c[i] == sum; });
}

static bool group_algorithms(queue &q, double &time) {
    int *x = filled<int>(q, N), *y = filled<int>(q, N);
    time = best_time(q, [&] { q.parallel_for(nd_range<1>(N, 256), [=](nd_item<1> it) {
        int own = x[it.get_global_id(0)];
        y[it.get_global_id(0)] = inclusive_scan_over_group(it.get_group(), own, plus<>()) +
                                 reduce_over_group(it.get_group(), own, maximum<>());
    }); });
    return all(N, [&](size_t i) { return y[i] == (i % 256 ? y[i - 1] : 12) + x[i]; });
}

static bool specialization(queue &q, double &time) {
    float *x = filled<float>(q, N + 9), *y = filled<float>(q, N);
    time = best_time(q, [&] { q.submit([&](handler &h) {
        h.set_specialization_constant<taps>(9);
        h.set_specialization_constant<gain>(0.5f);
        h.parallel_for(range(N), [=](item<1> i, kernel_handler known) {
            float sum = 0;
            for (int k = 0; k < known.get_specialization_constant<taps>(); k++) sum += x[i + k];
            y[i] = sum * known.get_specialization_constant<gain>();
        }); }); });
    return all(N, [&](size_t i) {
        float sum = 0;
        for (int k = 0; k < 9; k++) sum += x[i + k];
        return y[i] == sum / 2; });
}

int main(int, char **arguments) {
    const std::pair<std::string, bool (*)(queue &, double &)> programs[] = {
        {"buffers", buffers}, {"shared_memory", shared_memory}, {"device_memory", device_memory},
        {"reductions", reductions}, {"float_atomics", float_atomics}, {"shuffles_8", shuffles<8>},
        {"shuffles_32", shuffles<32>}, {"local_memory", local_memory}, {"group_algorithms", group_algorithms},
        {"specialization", specialization}};
    for (auto [name, run] : programs) {
        if (!arguments[1]) std::puts(name.c_str());
        if (!arguments[1] || name != arguments[1]) continue;
        queue q(cpu_selector_v, property::queue::in_order());
        double time = 0;
        bool is_right = run(q, time);
        std::printf("%g\n", time);
        return !is_right;
    }
}
"""


def build(folder, source):
    kit = PEERS / "dpcpp"
    if not kit.exists():
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", kit, "-c", "conda-forge", "dpcpp_impl_linux-64"], check=True
        )
    host = ["--gcc-toolchain=/usr", "--sysroot=/", "-target", "x86_64-linux-gnu", f"-Wl,-rpath,{kit}/lib"]
    command = [
        kit / "bin/icpx",
        "-fsycl",
        "-O2",
        "-w",
        "-fp-model=precise",
        *host,
        folder / "programs.cpp",
        "-o",
        folder / "programs",
    ]
    (folder / "programs.cpp").write_text(source)
    subprocess.run(command, check=True)
    return folder / "programs"


def variables_for(icd):
    return {"OCL_ICD_VENDORS": str(icd.parent), "SYCL_DEVICE_ALLOWLIST": "BackendName:opencl"}


def seconds(program, name, icd):
    """Infinite if the result is wrong."""
    done = subprocess.run(
        [program, name], env=os.environ | variables_for(icd), capture_output=True, text=True, check=False
    )
    return float("inf") if done.returncode else float(done.stdout)


def main():
    drivers = [Path(sys.argv[1]).absolute(), *(PEERS / name / "etc/OpenCL/vendors/any" for name in ("intel", "pocl"))]
    all_right = True
    print(f"{'ms':18}{'lanewise':>10}{'intel':>10}{'pocl':>10}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        program = build(Path(folder), SOURCE)
        for name in subprocess.check_output([program], text=True).split():
            rounds = [[seconds(program, name, icd) for icd in drivers] for _ in range(ROUNDS)]
            ours, *peers = map(min, zip(*rounds))
            all_right &= max(times[0] for times in rounds) < float("inf")
            print(
                f"{name:18}" + "".join(f"{1000 * time:10.2f}" for time in (ours, *peers)) + f"{min(peers) / ours:8.2f}"
            )
    return not all_right


if __name__ == "__main__":
    sys.exit(main())
