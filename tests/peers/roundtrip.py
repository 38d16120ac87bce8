"""Checks that real NumPy and real MXNet read the files that mxnp writes, today's and the kept ones.

Requires Go, and either Python 3.12 with numpy==2.5.*, or Python 3.11 with mxnet==1.9.1 and
numpy==1.23.5. Run it from anywhere:

  python tests/peers/roundtrip.py numpy|mxnet
"""

import argparse
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

WRITER = Path(__file__).resolve().parent / "writefiles"
MXNET_DTYPES = ["bool", "int8", "int32", "int64", "uint8", "float16", "float32", "float64"]
NUMPY_DTYPES = [*MXNET_DTYPES, "int16", "uint16", "uint32", "uint64", "complex64", "complex128"]
GRID = np.array([[0, 1.5, 2], [3, 0, 100]])

Arrays = Mapping[str, np.ndarray]


def samples(dtypes: list[str], scalar: bool) -> Arrays:
    """The twin of samples in writefiles/main.go."""
    arrays = {"empty": np.zeros((2, 0, 3)), "größe/transposed": GRID.T} | {name: GRID.astype(name) for name in dtypes}
    return arrays | ({"scalar": np.array(2.5)} if scalar else {})


def check(path: Path, got: Arrays, want: Arrays) -> None:
    def spell(arrays: Arrays) -> dict[str, Any]:
        return {name: (array.dtype.name, array.shape, array.tolist()) for name, array in arrays.items()}

    if spell(got) != spell(want):
        raise SystemExit(f"FAIL {path}\n got {spell(got)}\nwant {spell(want)}")
    print(f"ok   {path.parent.name}/{path.name}")


def check_numpy(folder: Path) -> None:
    want = samples(NUMPY_DTYPES, scalar=True)
    for name in ("float16", "scalar", "empty"):
        path = folder / f"{name}.npy"
        check(path, {name: np.load(path)}, {name: want[name]})
    for path in (folder / "stored.npz", folder / "compressed.npz"):
        with np.load(path) as archive:
            check(path, archive, want)
    for path, delimiter in {folder / "spaces.txt": None, folder / "commas.csv": ","}.items():
        check(path, {"table": np.loadtxt(path, delimiter=delimiter)}, {"table": GRID})


def check_mxnet(folder: Path) -> None:
    import mxnet as mx  # type: ignore[import-not-found,unused-ignore]

    for name, np_shape in {"off": False, "list": False, "on": True, "scalar": True}.items():
        path, want = folder / f"{name}.params", samples(MXNET_DTYPES, scalar=name == "scalar")
        with mx.np_shape(np_shape):
            loaded = mx.nd.load(str(path))
            pairs = zip(sorted(want), loaded, strict=True) if name == "list" else loaded.items()
            check(path, {key: array.asnumpy() for key, array in pairs}, want)
    for name, np_shape in {"net-off": False, "net-on": True}.items():
        with mx.np_shape(np_shape):
            symbol, weights, _ = mx.model.load_checkpoint(str(folder / name), 0)
            (sums,) = symbol.bind(mx.cpu(), weights | {"data": mx.nd.array(GRID)}).forward()
            want = {"sums": np.cumsum(GRID @ GRID.T + [1, -1], axis=0).astype("float32")}
            check(folder / f"{name}-symbol.json", {"sums": sums.asnumpy()}, want)
    path = folder / "bfloat16.params"
    widened = mx.nd.amp_cast(mx.nd.load(str(path))["x"], dtype="float32")  # NumPy has no bfloat16.
    check(path, {"x": widened.asnumpy()}, {"x": GRID.astype("float32")})


def main() -> None:
    peers = {"numpy": check_numpy, "mxnet": check_mxnet}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    check_folder = peers[parser.parse_args().peer]
    with tempfile.TemporaryDirectory() as scratch:
        today = Path(scratch) / "today"
        subprocess.run(["go", "run", ".", str(today)], cwd=WRITER, check=True)
        for folder in [today, *sorted((WRITER / "testdata").iterdir())]:
            check_folder(folder)


if __name__ == "__main__":
    main()
