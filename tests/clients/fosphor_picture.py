"""Judges a picture of gr-fosphor's window against what numpy predicts for two tones in noise."""

import numpy as np

BINS = 1024
WIDTH, HEIGHT = 1085, 640  # of the window; a pixel is about a bin
TONES = [(256, -20.0), (-150, -45.0)]  # bin and dBFS
NOISE = 0.003  # amplitude

LEFT, PLOT_WIDTH = 42, 1021
TOP, ROWS_IN_10_DB = 10, 21  # the top row is 0 dB
BOTTOM = TOP + 10 * ROWS_IN_10_DB


def column_of(frequency_bin):
    return round(LEFT + PLOT_WIDTH * (frequency_bin / BINS + 0.5))


def level_of(row):
    return -10.0 * row / ROWS_IN_10_DB


def quiet_columns():
    quiet = np.zeros(WIDTH, bool)
    quiet[LEFT + 3 : LEFT + PLOT_WIDTH - 3] = True
    for frequency_bin, _ in TONES:
        quiet[column_of(frequency_bin) - 8 : column_of(frequency_bin) + 9] = False
    return quiet


def waterfall_checks(waterfall):
    profile = waterfall.mean(axis=0)
    profile[: LEFT + 2] = profile[LEFT + PLOT_WIDTH - 2 :] = 0
    base = np.median(profile[LEFT : LEFT + PLOT_WIDTH])
    for frequency_bin, _ in TONES:
        column = column_of(frequency_bin)
        lift = np.clip(profile[column - 20 : column + 21] - base, 0, None)
        at = column - 20 + (lift * np.arange(41)).sum() / max(lift.sum(), 1e-9)
        rows = (np.abs(waterfall[:, column - 2 : column + 3] - base).max(axis=1) > 40).mean()
        report = f"waterfall bin {frequency_bin}: x={at:.1f} (want {column}), in {rows:.0%} of rows"
        yield abs(at - column) <= 2 and rows > 0.99, report
    deviation = np.abs(profile[quiet_columns()] - base).max()
    yield deviation < 40, f"no spurs in waterfall: largest deviation {deviation:.0f}"


def max_hold_checks(plot, window):
    red, green, blue = np.moveaxis(plot, 2, 0)
    trace = (red > 120) & (green < red // 2) & (blue < red // 2)
    for frequency_bin, level in TONES:
        column, want = column_of(frequency_bin), level + 20 * np.log10(window.mean())
        (rows,) = np.nonzero(trace[:, column - 3 : column + 4].any(axis=1))
        got = level_of(rows.min()) if len(rows) else float("nan")
        yield abs(got - want) <= 2, f"max-hold bin {frequency_bin}: {got:.1f} dB (want {want:.1f})"


def noise_checks(plot, window):
    quiet = plot[:, quiet_columns()]
    floor = 10 * np.log10(NOISE**2 * (window**2).sum() / BINS**2)
    glow, row = np.median(quiet.sum(axis=2), axis=1), round(-floor * ROWS_IN_10_DB / 10)
    near, sky = np.median(glow[row - 4 : row + 16]), np.median(glow[5:60])
    yield near > sky + 100, f"histogram noise band: brightness {near:.0f} at {floor:.1f} dB, {sky:.0f} above"
    # The mean of the log of the power is 2.5 dB under the mean power.
    live, want = level_of(np.median(quiet.min(axis=2), axis=1).argmax()), floor - 2.5
    yield abs(live - want) <= 2, f"live trace: {live:.1f} dB (want {want:.1f})"


def is_right(picture, window):
    """Prints each finding. `window` holds the weights of the FFT's window."""
    plot, waterfall = picture[TOP:BOTTOM], picture[BOTTOM + 30 : HEIGHT - 12].sum(axis=2)
    checks = [*waterfall_checks(waterfall), *max_hold_checks(plot, window), *noise_checks(plot, window)]
    for good, report in checks:
        print(f"  {'ok  ' if good else 'FAIL'} {report}")
    return all(good for good, _ in checks)
