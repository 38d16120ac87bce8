"""Times a training step in mxnp and in MXNet 1.9.1 with oneDNN, side by side in one run.

Requires Go, Python 3.11, mxnet==1.9.1 and numpy==1.23.5, on Linux.

  python tests/peers/training.py [--only REGEX] [--threads 1 2] [--avx2]

A step is forward, backward and SGD with momentum, from the same graph and arrays on both sides, and
the losses of the third step must agree. A time is the median of warm steps in a process of its own, the
least over the rounds. A round goes through all the networks, and the sides take turns at each.
MXNet's is also the least over its two engines.
"Of peak" counts the multiplications that define the forward pass and the gradients.
"""

import argparse
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import mxnet as mx
import numpy as np
from model_cases import Case, operations
from models import CPU_SETTINGS, peak_gflops

sym = mx.sym
# A network is its symbol, its data and its labels.
Network = tuple[Any, Any, Any]


def resnet20(rng: np.random.Generator) -> Network:
    def unit(x: Any, filters: int, side: int = 3, stride: int = 1) -> Any:
        window = {"kernel": (side, side), "stride": (stride, stride), "pad": (side // 2, side // 2)}
        return sym.BatchNorm(sym.Convolution(x, num_filter=filters, no_bias=True, **window), fix_gamma=False)

    x = sym.Activation(unit(sym.var("data"), 16), "relu")
    for block in range(9):
        filters, stride = 16 << block // 3, 2 if block in (3, 6) else 1
        change = unit(sym.Activation(unit(x, filters, stride=stride), "relu"), filters)
        x = sym.Activation(change + (x if stride == 1 else unit(x, filters, 1, stride)), "relu")
    x = sym.FullyConnected(sym.Pooling(x, global_pool=True, pool_type="avg"), num_hidden=10)
    return x, rng.standard_normal((32, 3, 32, 32)), rng.integers(10, size=32)


def mlp(rng: np.random.Generator) -> Network:
    x = sym.var("data")
    for width in (512, 256):
        x = sym.Activation(sym.FullyConnected(x, num_hidden=width), "relu")
    return sym.FullyConnected(x, num_hidden=10), rng.random((128, 784)), rng.integers(10, size=128)


def lstm(rng: np.random.Generator) -> Network:
    """The small language model of the Penn Treebank."""
    x, state = sym.Embedding(sym.var("data"), input_dim=10000, output_dim=200), sym.zeros((2, 32, 200))
    x = sym.RNN(x, state=state, state_cell=state, state_size=200, num_layers=2, mode="lstm")
    x = sym.FullyConnected(x.reshape((-1, 200)), num_hidden=10000)
    return x, rng.integers(10000, size=(35, 32)), rng.integers(10000, size=35 * 32)


NETWORKS = {
    "ResNet-20, batch 32": resnet20,
    "MLP 784-512-256-10, batch 128": mlp,
    "LSTM 2x200, 35 steps, batch 32": lstm,
}


def save(network: Network, folder: Path, rng: np.random.Generator) -> list[str]:
    net = sym.SoftmaxOutput(network[0], normalization="batch", name="softmax")
    arrays = {"data": network[1], "softmax_label": network[2]}
    shapes, _, state_shapes = net.infer_shape(data=network[1].shape)
    for name, shape in zip(net.list_arguments() + net.list_auxiliary_states(), shapes + state_shapes):
        spread = math.prod(shape[1:]) ** -0.5 if len(shape) > 1 else 0.05
        arrays.setdefault(name, name.endswith(("gamma", "var")) + rng.normal(0, spread, shape))
    net.save(str(folder / "symbol.json"))
    mx.nd.save(str(folder / "arrays.params"), {name: mx.nd.array(x, dtype="float32") for name, x in arrays.items()})
    return [str(folder / "symbol.json"), str(folder / "arrays.params")]


def mxnet_side(symbol_path: str, arrays_path: str, seconds: float) -> None:
    net, arrays = sym.load(symbol_path), mx.nd.load(arrays_path)
    args, states = ({n: arrays[n] for n in names} for names in (net.list_arguments(), net.list_auxiliary_states()))
    grads = {name: mx.nd.zeros_like(x) for name, x in args.items() if name not in ("data", "softmax_label")}
    momenta = {name: mx.nd.zeros_like(g) for name, g in grads.items()}
    executor = net.bind(mx.cpu(), args, grads, aux_states=states)
    times: list[float] = []
    end = loss = 0.0
    while len(times) < 6 or time.perf_counter() < end:
        start = time.perf_counter()
        p = executor.forward(is_train=True)[0]
        executor.backward()
        for name, g in grads.items():
            mx.nd.sgd_mom_update(args[name], g, momenta[name], lr=0.01, momentum=0.9, wd=1e-4, out=args[name])
        mx.nd.waitall()
        times.append(time.perf_counter() - start)
        if len(times) == 3:
            loss, end = -float(p.pick(args["softmax_label"]).log().mean().asscalar()), time.perf_counter() + seconds
    print(json.dumps({"median_ms": 1000 * statistics.median(times[3:]), "third_loss": loss}))


def measure(command: list[str], env: dict[str, str]) -> dict[str, float]:
    done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def table(args: argparse.Namespace, folder: Path, threads: int) -> None:
    env = dict.fromkeys(("GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(threads))
    env |= CPU_SETTINGS["avx2" if args.avx2 else "native"]
    peak = peak_gflops(folder / "peak", threads, env)
    networks, paths = {}, {}
    for name in filter(re.compile(args.only).search, NETWORKS):
        rng = np.random.default_rng(0)
        networks[name] = NETWORKS[name](rng)
        paths[name] = save(networks[name], Path(tempfile.mkdtemp(dir=folder)), rng)

    def take_turns(name: str) -> list[dict[str, float]]:
        words = [*paths[name], str(args.seconds)]
        sides = [([str(folder / "trainstep"), *words], env)]
        for engine in ("NaiveEngine", "ThreadedEnginePerDevice"):
            sides.append(([sys.executable, __file__, "--worker", *words], env | {"MXNET_ENGINE_TYPE": engine}))
        return [measure(*side) for side in sides]

    results = [{name: take_turns(name) for name in networks} for _ in range(args.rounds)]
    peak = max(peak, peak_gflops(folder / "peak", threads, env))
    print(f"\n{threads} thread{'s' * (threads > 1)}, peak {peak:.0f} GFLOPS\n")
    print("| Training step | mxnp ms | Of peak | MXNet ms | Over MXNet |\n|---|--:|--:|--:|--:|")
    ratios = []
    for name, network in networks.items():
        (symbol, arrays), rounds = paths[name], [result[name] for result in results]
        if not all(math.isclose(run["third_loss"], rounds[0][0]["third_loss"], rel_tol=1e-3) for run in rounds[0]):
            sys.exit(f"{name}: the losses differ: {rounds[0]}")
        ours, *engines = (min(run["median_ms"] for run in runs) for runs in zip(*rounds))
        theirs = min(engines)
        first = next(output for output in network[0].get_internals().list_outputs() if output.endswith("_output"))
        whole, of_data = (operations(Case(name, symbol, arrays, {"data": network[1].shape}, o)) for o in ([], [first]))
        share = (3 * whole - of_data) / ours / 1e6 / peak
        ratios.append(theirs / ours)
        print(f"| {name} | {ours:.4g} | {share:.0%} | {theirs:.4g} | {ratios[-1]:.2f} |", flush=True)
    print(f"| Geometric mean | | | | {statistics.geometric_mean(ratios):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", metavar="REGEX")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--seconds", type=float, default=1, help="of warm steps in each process")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--avx2", action="store_true", help="hold both sides to AVX2")
    parser.add_argument("--worker", nargs=3, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.worker:
        mxnet_side(args.worker[0], args.worker[1], float(args.worker[2]))
        return
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["go", "build", "-o", folder, "./trainstep", "./peak"], cwd=Path(__file__).parent, check=True)
        for threads in args.threads:
            table(args, Path(folder), threads)


if __name__ == "__main__":
    main()
