"""Times checkpoints in mxnp, in MXNet 1.9.1 with oneDNN and in ONNX Runtime, side by side in one run.

Requires Go, Python 3.11, mxnet==1.9.1 and numpy==1.23.5, on Linux.

  python tests/peers/models.py --model net-symbol.json net-0000.params data=1,3,224,224
  python tests/peers/models.py --cases FOLDER [--onnx PYTHON] [--cpu native avx2] [--start]

FOLDER holds <name>/case.json files with "symbol", "params", "bench" (each input's shape) and
"outputs" (inner outputs, if not the graph's own). Gluon's MobileNet v2 joins them.

Each time is the median of warm runs in a process of its own, the least over the rounds. A round goes
through all the models, and the sides take turns at each: a neighbour that slows the core for some seconds
then spoils one of a model's rounds, and not all. MXNet's first round tries its two engines, with and
without its graph fusion, and its later ones repeat the two best so far in turn. ONNX Runtime runs mxnp's
export; it cannot be held to AVX2, so it is in the native tables only.
"Of peak" counts the multiplications that define the model, so Winograd's algorithm can take it past 100%.
With --start the table is of whole processes that load the model and give one result.
"""

import argparse
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from model_cases import Case, in_folder, mobilenets, operations

HERE = Path(__file__).resolve().parent
MXNET_SETTINGS = [
    {"MXNET_ENGINE_TYPE": engine, "MXNET_SUBGRAPH_BACKEND": fusion}
    for engine, fusion in itertools.product(("NaiveEngine", "ThreadedEnginePerDevice"), ("MKLDNN", "NONE"))
]
CPU_SETTINGS = {"native": {}, "avx2": {"MXNP_CPU": "avx2", "DNNL_MAX_CPU_ISA": "AVX2", "OPENBLAS_CORETYPE": "Haswell"}}


@dataclass(order=True)
class Result:
    ms: float
    megabytes: float


@dataclass
class Tally:
    """A case's best results so far."""

    sides: dict[str, Result] = field(default_factory=dict)
    settings: dict[int, Result] = field(default_factory=dict)  # by position in MXNET_SETTINGS
    error: str = ""

    def add(self, side: str, result: Result) -> None:
        self.sides[side] = min(result, self.sides.get(side, result))


def launch(command: list[str], env: dict[str, str], whole: bool = False) -> Result:
    """Runs a command under GNU time: a child forked from Python would inherit its peak memory."""
    with tempfile.NamedTemporaryFile("r") as usage:
        start = time.perf_counter()
        timed = ["time", "-f", "%M", "-o", usage.name, *command]
        done = subprocess.run(timed, env=os.environ | env, capture_output=True, text=True, check=False)
        ms = 1000 * (time.perf_counter() - start)
        if done.returncode:
            raise RuntimeError((done.stderr.strip().splitlines() or ["no message"])[-1][:200])
        return Result(ms if whole else json.loads(done.stdout.splitlines()[-1])["median_ms"], int(usage.read()) / 1024)


class Workshop:
    """The folder of what is built once: the commands and the exports."""

    def __init__(self, folder: Path, binary: Path | None) -> None:
        self.folder = folder
        self.binary = binary or self.build("cmd/mxnp")
        self.peak = folder / "peak" if (folder / "peak").exists() else self.build("tests/peers/peak")

    def build(self, package: str) -> Path:
        path = self.folder / Path(package).name
        subprocess.run(["go", "build", "-o", path, f"./{package}"], cwd=HERE.parents[1], check=True)
        return path

    def command(self, verb: str, case: Case, *flags: str) -> list[str]:
        return [str(self.binary), verb, case.symbol, case.params, *(f"--output={n}" for n in case.outputs), *flags]

    def export(self, case: Case) -> Path:
        if not (path := self.folder / f"{case.name}.onnx").exists():
            launch(self.command("export", case, f"--out={path}", *shape_flags(case)), {}, whole=True)
        return path


def shape_flags(case: Case) -> list[str]:
    return [f"--shape={name}={','.join(map(str, shape))}" for name, shape in case.shapes.items()]


@dataclass
class Contest:
    """One table: an instruction set and a number of threads."""

    args: argparse.Namespace
    shop: Workshop
    cpu: str
    threads: int

    @property
    def env(self) -> dict[str, str]:
        return CPU_SETTINGS[self.cpu] | dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(self.threads))

    def ours(self, case: Case) -> Result:
        flags = [f"--threads={self.threads}", "--json", f"--time={self.args.seconds}s", *shape_flags(case)]
        return launch(self.shop.command("bench", case, *flags), self.env)

    def mxnet(self, case: Case, settings: dict[str, str]) -> Result | None:
        try:
            return launch(mxnet_command(case, self.args.seconds), self.env | settings)
        except RuntimeError as error:
            if settings["MXNET_SUBGRAPH_BACKEND"] == "NONE":
                raise RuntimeError(f"MXNet: {error}") from error
            return None  # Its fusion fails on some graphs.

    def onnx(self, case: Case) -> Result:
        words = [HERE / "onnx_worker.py", self.shop.export(case), json.dumps(case.shapes), self.threads]
        return launch([self.args.onnx, *map(str, words), str(self.args.seconds)], self.env)

    def round(self, case: Case, number: int, tally: Tally, with_onnx: bool) -> None:
        tally.add("mxnp", self.ours(case))
        ranking = sorted(tally.settings, key=lambda i: tally.settings[i])
        for i in [ranking[(number - 1) % 2]] if ranking else range(len(MXNET_SETTINGS)):
            if result := self.mxnet(case, MXNET_SETTINGS[i]):
                tally.settings[i] = min(result, tally.settings.get(i, result))
                tally.add("MXNet", result)
        if with_onnx:
            tally.add("ORT", self.onnx(case))

    def measure(self, cases: list[Case], with_onnx: bool) -> list[Tally]:
        tallies = [Tally() for _ in cases]
        for number in range(1 if self.args.start else self.args.rounds):
            print(f"round {number + 1}", file=sys.stderr)
            for case, tally in zip(cases, tallies):
                try:
                    if self.args.start:
                        tally.sides = dict(zip(("mxnp", "MXNet"), self.starts(case)))
                    elif not tally.error:
                        self.round(case, number, tally, with_onnx)
                except RuntimeError as error:
                    tally.error = str(error)
        return tallies

    def starts(self, case: Case) -> tuple[Result, Result]:
        import numpy as np

        flags = [f"--threads={self.threads}"]
        for name, shape in case.shapes.items():
            np.save(path := self.shop.folder / f"input{len(flags)}.npy", np.ones(shape, np.float32))
            flags.append(f"--input={name}={path}")
        commands = self.shop.command("run", case, *flags), mxnet_command(case, 0)
        pairs = [[launch(command, self.env, whole=True) for command in commands] for _ in range(7)]
        ours, theirs = (sorted(runs, key=lambda r: r.ms)[len(runs) // 2] for runs in zip(*pairs))
        return ours, theirs


def peak_gflops(program: Path, threads: int, env: dict[str, str]) -> float:
    return threads * max(float(subprocess.check_output(program, env=os.environ | env)) for _ in range(5))


def mxnet_command(case: Case, seconds: float) -> list[str]:
    return [sys.executable, str(HERE / "mxnet_worker.py"), json.dumps(asdict(case)), str(seconds)]


def describe(side: str, result: Result) -> dict[str, str]:
    return {f"{side} ms": f"{result.ms:.4g}", f"{side} MB": f"{result.megabytes:.0f}"}


def print_table(contest: Contest, cases: list[Case]) -> None:
    args, peak = contest.args, peak_gflops(contest.shop.peak, contest.threads, contest.env)
    with_onnx = args.onnx and contest.cpu == "native" and not args.start
    columns = ["mxnp ms", "Of peak", "MXNet ms", "Over MXNet", "ORT ms", "Over ORT", "mxnp MB", "MXNet MB"]
    columns = [c for c in columns if (with_onnx or "ORT" not in c) and not (args.start and c == "Of peak")]
    ratios: dict[str, list[float]] = {"Over MXNet": [], "Over ORT": []}

    def print_row(name: str, cells: dict[str, str]) -> None:
        print("|", " | ".join([name, *(cells.get(column, "") for column in columns)]), "|", flush=True)

    def compare(peer: str, ours: Result, theirs: Result) -> dict[str, str]:
        ratios[f"Over {peer}"].append(ratio := theirs.ms / ours.ms)
        return describe(peer, theirs) | {f"Over {peer}": f"{ratio:.2f}"}

    def summarise(case: Case, best: dict[str, Result]) -> dict[str, str]:
        ours = best.pop("mxnp")
        cells = describe("mxnp", ours) | {"Of peak": f"{operations(case) / ours.ms / 1e6 / peak:.0%}"}
        for peer, theirs in best.items():
            cells |= compare(peer, ours, theirs)
        return cells

    tallies = contest.measure(cases, with_onnx)
    peak = max(peak, peak_gflops(contest.shop.peak, contest.threads, contest.env))
    print(f"\n{contest.threads} thread{'s' * (contest.threads > 1)}, {contest.cpu}, peak {peak:.0f} GFLOPS\n")
    print_row("Model", {column: column for column in columns})
    print("|---|" + "--:|" * len(columns))
    for case, tally in zip(cases, tallies):
        failure = {"mxnp ms": f"does not run: {tally.error}"}
        print_row(case.name, failure if tally.error else summarise(case, tally.sides))
    print_row("Geometric mean", {c: f"{statistics.geometric_mean(r):.2f}" for c, r in ratios.items() if r})
    print_row("Worst", {c: f"{min(r):.2f}" for c, r in ratios.items() if r})


def choose_cases(args: argparse.Namespace, folder: Path) -> list[Case]:
    cases = []
    for symbol, params, *inputs in args.model:
        shapes = {name: [int(n) for n in sizes.split(",")] for name, sizes in (word.split("=") for word in inputs)}
        cases.append(Case(Path(symbol).stem, symbol, params, shapes, args.output))
    if args.cases:
        cases += [case for case in (*in_folder(args.cases), *mobilenets(folder)) if re.search(args.only, case.name)]
    return cases


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", nargs="+", action="append", default=[], metavar="SYMBOL PARAMS NAME=SHAPE")
    parser.add_argument("--output", action="append", default=[], help="an inner output of --model")
    parser.add_argument("--cases", type=Path)
    parser.add_argument("--only", default="", metavar="REGEX")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--cpu", nargs="+", choices=CPU_SETTINGS, default=["native"], help="avx2 holds both sides")
    parser.add_argument("--onnx", metavar="PYTHON", help="an interpreter that has onnxruntime")
    parser.add_argument("--seconds", type=float, default=0.4, help="of warm runs in each process")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--start", action="store_true", help="time from process start to first result")
    parser.add_argument("--binary", type=Path, help="the mxnp command, if it is built already")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where what is built stays for the next run")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := (args.keep or Path(scratch)).resolve()).mkdir(parents=True, exist_ok=True)
        shop, cases = Workshop(folder, args.binary), choose_cases(args, folder)
        for cpu, threads in itertools.product(args.cpu, args.threads):
            print_table(Contest(args, shop, cpu, threads), cases)


if __name__ == "__main__":
    main()
