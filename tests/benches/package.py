"""The rows for the Python package. Everything runs in this process."""

import os
import time
from collections.abc import Callable, Iterator

import manikin
import numpy as np
import pinocchio
import pytorch_kinematics
import rows
import torch
from bench import CORES, Bench, Line, faster, require
from humanoid import g1_file
from pymotion.io.bvh import BVH
from pymotion.ops import skeleton
from work import Array

POSES = 100_000


def timed(work: Callable[[], object], threads: int = CORES) -> Callable[[], float]:
    """A contender, in which manikin has so many `threads`."""

    def run() -> float:
        os.environ["RAYON_NUM_THREADS"] = str(threads)
        start = time.perf_counter()
        work()
        seconds = time.perf_counter() - start
        del os.environ["RAYON_NUM_THREADS"]
        return seconds

    return run


def positions(bench: Bench) -> Iterator[Line]:
    """pymotion has two functions for forward kinematics, and the faster counts."""
    file = bench.capture or rows.take(bench.folder, 5)

    def ours() -> Array:
        return manikin.load(file).positions()

    def theirs(forward: Callable[..., tuple[Array, Array]]) -> Array:
        take = BVH()
        take.load(str(file))
        rotations, places, parents, offsets, *_ = take.get_data()
        return forward(rotations, places[:, 0], offsets, parents)[0]

    take = BVH()
    take.load(str(file))
    want = manikin.load(file).positions(nodes=list(take.data["names"]))
    for forward in skeleton.fk, skeleton.fk_quat:
        require(np.allclose(theirs(forward), want, atol=1e-3), "world positions")

    on_all, on_one, *peer = bench.race(
        timed(ours),
        timed(ours, threads=1),
        timed(lambda: theirs(skeleton.fk)),
        timed(lambda: theirs(skeleton.fk_quat)),
    )
    work = f"Python: {len(want):,} frames of BVH to world positions"
    precision, threads = "f32 against f64", f"{CORES} threads against 1"
    yield faster(work, on_all, "pymotion", min(peer), 20, f"{threads}; {precision}")
    yield faster("the same on one thread", on_one, "pymotion", min(peer), 20, precision)


def forward(bench: Bench) -> Iterator[Line]:
    """Each gives the matrix of every link in every pose, as one array."""
    urdf = g1_file()
    robot, model = manikin.load(urdf), pinocchio.buildModelFromUrdf(str(urdf))
    chain = pytorch_kinematics.build_chain_from_urdf(urdf.read_bytes())
    joints = list(chain.get_joint_parameter_names())
    links = [chain.idx_to_frame[index] for index in range(len(chain.idx_to_frame))]
    double = np.random.default_rng(1).uniform(-1, 1, (POSES, len(joints)))
    single = double.astype(np.float32)
    reordered = double[:, [joints.index(name) for name in list(model.names)[1:]]].copy()
    data = model.createData()
    # These refer to the frames in `data`, so they are looked up only once.
    frames = [data.oMf[model.getBodyId(link)] for link in links]

    def ours(values: np.ndarray) -> np.ndarray:
        return robot.forward(values, names=joints, nodes=links)

    def with_pinocchio() -> Array:
        matrices = np.empty((POSES, len(links), 4, 4))
        for row, out in zip(reordered, matrices):
            pinocchio.framesForwardKinematics(model, data, row)
            out[:] = [frame.homogeneous for frame in frames]
        return matrices

    def without_reading() -> None:
        for row in reordered:
            pinocchio.framesForwardKinematics(model, data, row)

    def with_torch() -> torch.Tensor:
        with torch.inference_mode():
            return chain.forward_kinematics_tensor(torch.from_numpy(single))

    torch.set_num_threads(CORES)
    require(
        np.allclose(ours(double), with_pinocchio(), atol=1e-5), "Pinocchio's matrices"
    )
    require(
        np.allclose(ours(single), with_torch().numpy().swapaxes(0, 1), atol=1e-5),
        "PyTorch's matrices",
    )

    in_double, in_single, loop, bare_loop, tensors = bench.race(
        timed(lambda: ours(double)),
        timed(lambda: ours(single)),
        timed(with_pinocchio),
        timed(without_reading),
        timed(with_torch),
    )
    work = f"Python: `forward` on {POSES:,} poses of the G1"
    unequal = f"{CORES} threads against 1; computed in f32 against f64"
    copying = f"{unequal}; most of that loop is Python copying matrices"
    yield faster(f"{work}, float64", in_double, "a Pinocchio loop", loop, 5, copying)
    peer = "that loop without reading the matrices"
    yield faster(
        "the same",
        in_double,
        peer,
        bare_loop,
        1,
        f"{unequal}; only manikin fills an array",
    )
    yield faster(
        f"{work}, float32", in_single, "pytorch-kinematics", tensors, 5, "nothing"
    )
