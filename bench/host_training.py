"""Times MLRNN's training at the paper's size: `rouse evaluate host` beside the same steps in NumPy.

usage: host_training.py ROUSE

Needs NumPy and SciPy on OpenBLAS. OPENBLAS_CORETYPE chooses its kernel. The data is generated.
"""
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np  # noqa: E402
from scipy.linalg import cho_factor, cho_solve  # noqa: E402

Array = Any
ROWS, INPUTS, HIDDEN, CLASSES = 5098, 72, (500, 1000), 5


def cluster(x: Array) -> Array:
    n, p, r, rate = 20, 0.05, 0.001, 0.005
    x += rate
    b = n * x
    b += r + p * (n - 1) * (rate + r)
    x *= -4 * p * (n - 1) * n * rate
    x += b * b
    np.sqrt(x, out=x)
    x += b
    return np.divide(2 * n * rate, x, out=x)


def scale_inputs(x: Array, seconds: Array) -> Array:
    def places(column: Array) -> Array:
        knots = np.quantile(column[::5], np.linspace(0.01, 0.99, 32))
        return np.interp(column, knots, (np.linspace(0, 1, 32) + (knots - knots[0]) / np.ptp(knots)) / 2)

    lag = len(x) // 20
    scaled, target = np.stack([places(column) for column in x.T], axis=1), places(seconds)
    changes, target = scaled[lag:] - scaled[:-lag], target[lag:] - target[:-lag]
    squares = (changes * changes).sum(0)
    following = (target @ changes) ** 2 / squares / (target @ target)
    weights = (following + 0.01) * np.minimum(1, squares / len(changes) / 2 / scaled.var(0))
    return scaled * (weights / weights.max())


def encoder(x: Array, random: np.random.Generator) -> Array:
    a = cluster(x @ random.random((x.shape[1], HIDDEN[0]), np.float32).astype(x.dtype))
    a -= a.min(0)
    a /= a.max(0)
    a -= a.mean(1, keepdims=True)
    a /= a.std(1, keepdims=True)
    a -= a.min()
    gram, pull, direction = a.T @ a, a.T @ x, np.ones(HIDDEN[0], x.dtype)
    for _ in range(5):
        direction = gram @ (direction / np.linalg.norm(direction))
    largest = float(np.linalg.norm(direction))
    gram /= largest
    pull = (pull - 1e-3 / 2) / largest
    ahead = solution = np.zeros_like(pull)
    t = 1.0
    for _ in range(150):
        moved = np.maximum(ahead - gram @ ahead + pull, 0)
        before, t = t, (1 + (1 + 4 * t * t) ** 0.5) / 2
        ahead, solution = moved + (before - 1) / t * (moved - solution), moved
    return solution.T


def layer(x: Array, weights: Array) -> Array:
    inhibition = x @ weights
    inhibition *= 0.1 / float(inhibition.max())
    return cluster(inhibition)


def read_out(hidden: Array, targets: Array) -> Array:
    def solve(alpha: float) -> Array:
        system = gram.copy()
        system[np.diag_indices_from(system)] += alpha * gram.trace() / len(gram)
        return cho_solve(cho_factor(system.T, lower=True, overwrite_a=True, check_finite=False), pull,
                         check_finite=False)

    hidden = hidden.astype(np.float64, copy=False)
    hidden -= hidden.mean(0)
    targets = targets - targets.mean(0)
    split = len(hidden) - len(hidden) // 4
    early, late = hidden[:split], hidden[split:]
    gram, pull = early.T @ early, early.T @ targets[:split]
    best = min((1e-2, 1e-4, 1e-6, 1e-8, 1e-10), key=lambda a: float(((late @ solve(a) - targets[split:]) ** 2).sum()))
    gram += late.T @ late
    pull += late.T @ targets[split:]
    return solve(best)


def numpy_seconds(inputs: Array, seconds: Array, bounds: Array, layers: type) -> float:
    def wider(x: Array) -> Array:
        return np.hstack([x, np.full((len(x), 1), 0.9799579, x.dtype)])

    start = time.process_time()
    random = np.random.default_rng(1)
    x = wider(scale_inputs(inputs, seconds).astype(layers))
    x = wider(layer(x, encoder(x, random)))
    hidden = layer(x, random.random((x.shape[1], HIDDEN[1]), np.float32).astype(layers))
    read_out(hidden, np.eye(CLASSES)[np.digitize(seconds, bounds)])
    return time.process_time() - start


def rouse_seconds(rouse: str, recording: Path, bounds: Array) -> float:
    output = subprocess.check_output([rouse, "evaluate", "host", str(recording), "--model", "mlrnn", "--trials", "1",
                                      "--classes", ",".join(map(str, bounds)), "--json"])
    return float(json.loads(output)["methods"][0]["training_seconds"])


def main() -> None:
    random = np.random.default_rng(0)
    causes = random.random((2 * ROWS, 6))
    inputs = causes @ random.random((6, INPUTS)) ** 4 + 0.1 * random.random((2 * ROWS, INPUTS))
    seconds = 0.02 + 0.1 * causes[:, 0] * causes[:, 1] + 0.02 * causes[:, 2]
    bounds = np.quantile(seconds, np.arange(1, CLASSES) / CLASSES)
    times: dict[str, list[float]] = {"Rouse": [], "NumPy, float32 layers": [], "NumPy, float64": []}
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder) / "generated.csv"
        header = ",".join([*(f"x{index}" for index in range(INPUTS)), "task_seconds"])
        np.savetxt(recording, np.c_[inputs, seconds], "%.6f", ",", header=header, comments="")
        for _ in range(7):
            times["Rouse"].append(rouse_seconds(sys.argv[1], recording, bounds))
            times["NumPy, float32 layers"].append(numpy_seconds(inputs[:ROWS], seconds[:ROWS], bounds, np.float32))
            times["NumPy, float64"].append(numpy_seconds(inputs[:ROWS], seconds[:ROWS], bounds, np.float64))
    for name, values in times.items():
        print(f"{name:22} {median(values):.3f} s  {median(values) / median(times['Rouse']):.2f}x")


if __name__ == "__main__":
    main()
