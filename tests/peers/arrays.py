"""Times np beside NumPy, gonum and gorgonia in one run, checks that they agree, and prints Markdown tables.

Requires Go, Python 3.12 and numpy==2.5.*. Run it on an idle machine:

  python tests/peers/arrays.py [--only REGEX] [--avx2] [--binary PATH]

REGEX is searched for in "TABLE: ROW". PATH is a build of the Go program in the folder arrays.

A time is the median over five batches of the mean time of a call, and the least over the rounds. A round
goes through a whole table, and the libraries take turns at each row. Each uses the cores as it does by
default, and each Go time comes from a fresh process. mxnp writes into an array or releases its result, and
NumPy's time is the better of its forms with and without out=. Under "plain" both allocate, and nothing is
released. The other columns are NumPy's time over that library's.

The peak is measured in the same run, on all cores: fused multiply-adds (F), or else the better of reading
and copying as many bytes as the operands and the result hold (M). A row shows the larger of its shares.
M is no hard limit: a loop that suits the caches better than those two can pass it.
"""

import argparse
import functools
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path
from typing import Any

import numpy as np
from array_rows import TABLES, Row

AVX2 = {
    "MXNP_CPU": "avx2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Haswell",
    "OPENBLAS_L2_SIZE": "512",  # Or on Zen 4 its Haswell kernels get blocks that overflow their stack.
}
DTYPES = {"f16": "f2", "f32": "f4", "f64": "f8", "c128": "c16", "i32": "i4", "i64": "i8", "bool": "?"}
FORMS = {"arrays": ["plain", "gonum", "gorgonia"], "matmul": ["gonum", "gorgonia"], "factors": ["gonum"]}


def draw(operand: str, rng: Any) -> Any:
    name, sizes, kind = re.split(r"[()] ?", operand)
    shape, dtype = tuple(map(int, sizes.split(","))), np.dtype(DTYPES[name])
    x = rng.normal(size=shape) * (1000 if dtype.kind == "i" else 1)
    match kind.split():
        case ["positive"]:
            x = abs(x) + (1 if dtype.kind == "i" else 0.01)
        case ["unit"]:
            x = rng.uniform(0.001, 0.999, shape)
        case ["distinct"]:
            x = rng.choice(np.unique(rng.normal(size=2 * x.size).astype(dtype)), shape, replace=False)
        case ["gaps"]:
            x[rng.random(shape) < 0.01] = np.nan
        case ["definite"]:
            x = x @ x.mT + np.eye(shape[-1])
        case ["below", end]:
            x = rng.integers(int(end), size=shape)
    return x > 0 if dtype.kind == "b" else (x + 1j * x[::-1] if dtype.kind == "c" else x).astype(dtype)


def softmax(a: Any) -> Any:
    e = np.exp(a - a.max(-1, keepdims=True))
    return e / e.sum(-1, keepdims=True)


def softmax_into(o: Any, a: Any) -> None:
    np.exp(np.subtract(a, a.max(-1, keepdims=True), out=o), out=o)
    np.divide(o, o.sum(-1, keepdims=True), out=o)


def measure(statement: str, names: dict[str, Any], seconds: float) -> float:
    """The twin of measure in arrays/main.go."""
    timer, means = timeit.Timer(statement, globals=names), []
    for _ in range(6):
        spent, calls = 0.0, 0
        while spent < seconds / 6:
            burst = calls // 4 + 1
            spent, calls = spent + timer.timeit(burst), calls + burst
        means.append(spent / calls)
    return statistics.median(means[1:])


def agrees(row: Row, got: Any, want: Any, is_ours: bool) -> bool:
    if is_ours and (got.dtype, got.shape) != (want.dtype, want.shape) or got.size != want.size:
        return False
    got = got.reshape(want.shape)
    if row.expression.startswith("rng."):
        return bool(abs(got.mean() - want.mean()) < want.std() / 100 and abs(got.std() / want.std() - 1) < 0.01)
    if want.dtype.kind not in "fc":
        return bool((got == want).all())
    if "linalg.qr" in row.expression:  # The signs of R's rows are free.
        got, want = abs(got), abs(want)
    tolerance = {2: 4e-3, 4: 1e-4 if is_ours else 1e-2}.get(want.real.itemsize, 1e-9)
    return bool(np.allclose(got, want, rtol=tolerance, atol=tolerance * float(np.median(abs(want)))))


def operations(row: Row, operands: list[Any], result: Any) -> float:
    """Returns the float32 operations that take as long as the textbook count of a row's, if it has one."""
    a = operands[0] if operands else result
    n, scale = a.shape[-1], 1 if a.real.itemsize <= 4 else 2
    if "@" in row.expression:
        return float(scale * 2 * result.size * a.shape[0 if "a.T" in row.expression else -1])
    cubes = {"solve": 2 / 3, "cholesky": 1 / 3, "qr": 8 / 3}
    for name, share in cubes.items():
        if f"linalg.{name}" in row.expression:
            return float(scale * share * a.size * n)
    return 0.0


class Contest:
    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args, self.folder, self.wrong = args, folder, False
        self.peak_flops = float(self.go("-peak-flops", seconds=1))
        self.peak_bytes = functools.cache(lambda size: float(self.go(f"-peak-bytes={size}", seconds=0.4)))

    def go(self, *words: str, seconds: float) -> str:
        command = [str(self.args.binary), f"-time={seconds}s", *words]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def share_of_peak(self, row: Row, operands: list[Any], result: Any, seconds: float) -> str:
        moved = result.nbytes + sum(x.nbytes for x in operands)
        if row.expression.startswith("take"):
            moved += result.nbytes - operands[0].nbytes
        memory = moved / seconds / self.peak_bytes(1 << max(15, int(math.log2(moved))))
        arithmetic = operations(row, operands, result) / seconds / (self.peak_flops or math.inf)
        return f"{arithmetic:.0%} F" if arithmetic > memory else f"{memory:.0%} M"

    def run(self, row: Row, forms: list[str], seconds: float, times: dict[str, float]) -> str:
        """Lowers times, which are by form, to those of one more round, and returns mxnp's share of the peak."""

        def record(form: str, spent: float) -> None:
            times[form] = min(times.get(form, spent), spent)

        rng = np.random.default_rng(0)
        operands = [draw(operand, rng) for operand in row.operands]
        paths = [str(self.folder / f"{i}.npy") for i in range(len(operands))]
        for path, x in zip(paths, operands):
            np.save(path, x)
        words = re.findall(r"\w+", f"{row.expression} {row.into}")
        names = {word: getattr(np, word) for word in words if word in dir(np)}
        names |= {"softmax": softmax, "softmax_into": softmax_into, "rng": rng, **dict(zip("abc", operands))}
        want = np.asarray(eval(row.expression, names))
        names["o"] = want.copy()
        record("numpy plain", measure(row.expression, names, seconds))
        record("numpy", times["numpy plain"])
        if row.into:
            record("numpy", measure(row.into, names, seconds))
        if re.search("@|linalg|dot|convolve", row.expression):
            time.sleep(0.15)  # OpenBLAS's threads spin for a while.
        out = self.folder / "result.npy"
        for form in ["reuse", *forms]:
            is_ours = form in ("reuse", "plain")
            words = [f"-form={form}", f"-out={out}", row.expression, *paths]
            if answer := self.go(*words, seconds=seconds if is_ours else seconds / 2):
                record(form, float(answer))
                if not agrees(row, np.load(out), want, is_ours):
                    print(f"{label(row)}: the {form} form disagrees with NumPy", file=sys.stderr)
                    self.wrong |= is_ours
        return self.share_of_peak(row, operands, want, times["reuse"])

    def table(self, title: str, rows: list[Row]) -> None:
        forms = [form for form in FORMS.get(title, []) if form == "plain" or not self.args.numpy_only]
        seconds = self.args.seconds / (2 if title == "functions" else 1)
        tallies: list[dict[str, float]] = [{} for _ in rows]
        for _ in range(self.args.rounds):
            shares = [self.run(row, forms, seconds, times) for row, times in zip(rows, tallies)]
        print()
        line([title.capitalize(), "mxnp µs", "NumPy µs", "Of peak", "Speed-up", *map(str.capitalize, forms)])
        print("|---" + "|--:" * (4 + len(forms)) + "|")
        columns: dict[str, list[float]] = {form: [] for form in ["reuse", *forms]}
        for row, times, share in zip(rows, tallies, shares):
            ratios = {f: times["numpy plain" if f == "plain" else "numpy"] / times[f] for f in columns if f in times}
            cells = [label(row), microseconds(times["reuse"]), microseconds(times["numpy"]), share]
            line(cells + [times_faster(ratios[form]) if form in ratios else "" for form in columns])
            for form, ratio in ratios.items():
                columns[form].append(ratio)
        means = [times_faster(statistics.geometric_mean(c)) if c else "" for c in columns.values()]
        line(["**Geometric mean**", "", "", "", *means])
        line(["**Worst row**", "", "", "", *(times_faster(min(c)) if c else "" for c in columns.values())])


def label(row: Row) -> str:
    operands = ", ".join(dict.fromkeys(operand.split()[0] for operand in row.operands))
    return f"`{row.expression}` {operands}".strip()


def microseconds(seconds: float) -> str:
    return f"{seconds * 1e6:.3g}" if seconds < 1e-4 else f"{seconds * 1e6:.0f}"


def times_faster(ratio: float) -> str:
    return f"{ratio:.2f}" if ratio >= 0.1 else f"{ratio:.3f}"


def line(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", metavar="REGEX")
    parser.add_argument("--avx2", action="store_true", help="hold NumPy and mxnp to AVX2")
    parser.add_argument("--binary", type=Path, metavar="PATH")
    parser.add_argument("--seconds", type=float, default=0.3, help="for each time")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--numpy-only", action="store_true", help="leave out gonum and gorgonia")
    args = parser.parse_args()
    if args.avx2 and not AVX2.items() <= os.environ.items():  # NumPy has read its settings already.
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | AVX2)
    with tempfile.TemporaryDirectory() as folder:
        if not args.binary:
            args.binary = Path(folder) / "arrays"
            subprocess.run(["go", "build", "-o", args.binary], cwd=Path(__file__).with_name("arrays"), check=True)
        contest = Contest(args, Path(folder))
        level = "AVX2" if args.avx2 else "the best instruction set"
        print(f"NumPy {np.__version__}, {level}, {os.cpu_count()} cores, {contest.peak_flops / 1e9:.0f} float32 GFLOPS")
        for title, rows in TABLES.items():
            if chosen := [row for row in rows if re.search(args.only, f"{title}: {label(row)}")]:
                contest.table(title, chosen)
    sys.exit(contest.wrong)


if __name__ == "__main__":
    main()
