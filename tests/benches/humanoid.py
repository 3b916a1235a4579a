"""The rows that pose and film a real robot, the Unitree G1."""

import importlib.metadata
import json
import time
from collections.abc import Iterator
from pathlib import Path

import machine
import mujoco
import numpy as np
import pinocchio
from bench import Bench, Line, Word, faster, output, require
from kinematics import POSING_PASSES, without_overhead
from OpenGL import GL
from work import FPS, Array

POSES, FILM_FRAMES = 2_000, 120
WIDTH, HEIGHT = 1280, 720
# A pixel is visibly different if a channel is more than this far off, of 255.
VISIBLE = 8


def g1_file() -> Path:
    files = importlib.metadata.files("example-robot-data") or []
    found = next(file for file in files if file.name == "g1_29dof_rev_1_0.urdf")
    return Path(str(found.locate()))


def swinging(bench: Bench, frames: int) -> tuple[list[Word], list[str], Array]:
    """The files of a G1 that swings every joint, the joints' names, and their angles."""
    model = pinocchio.buildModelFromUrdf(str(g1_file()))
    names, random = list(model.names)[1:], np.random.default_rng(1)
    rate, phase = (random.uniform(0, most, model.nq) for most in (0.2, 6))
    times = np.arange(frames)
    angles = 0.4 * np.sin(np.outer(times, rate) + phase)
    angles = angles.clip(model.lowerPositionLimit, model.upperPositionLimit)
    table = bench.folder / f"g1-{frames}.csv"
    header = ",".join(["time", *names])
    rows = np.column_stack([times / FPS, angles])
    np.savetxt(table, rows, delimiter=",", header=header, comments="")
    return [g1_file(), table], names, angles


def links(bench: Bench) -> Iterator[Line]:
    files, _, angles = swinging(bench, POSES)
    model = pinocchio.buildModelFromUrdf(str(g1_file()))
    data, rows = model.createData(), list(angles)

    def theirs() -> float:
        return without_overhead(pinocchio.framesForwardKinematics, model, data, rows)

    nodes = json.loads(output(bench.manikin, "info", *files, "--json"))["nodes"]
    theirs()
    contenders = [
        bench.drive(work, POSING_PASSES, *files) for work in ("pose", "poses")
    ]
    for contender in contenders:
        contender()
        matrices = np.fromfile(bench.answer, np.float32).reshape(-1, 4, 4)
        ours = {node["name"]: matrix.T for node, matrix in zip(nodes, matrices)}
        require(
            all(
                np.allclose(ours[frame.name], place.homogeneous, atol=1e-5)
                for frame, place in zip(model.frames, data.oMf)
                if frame.type == pinocchio.FrameType.BODY
            ),
            "the links' matrices",
        )

    single, many, peer = bench.race(*contenders, theirs)
    work = "pose the G1, all links, on one thread"
    unequal = "f32 against f64"
    yield faster(f"{work}: one pose at a time", single, "Pinocchio", peer, 3, unequal)
    unequal += "; 8 poses at once against 1"
    yield faster(f"{work}: many poses", many, "Pinocchio", peer, 3, unequal)


def staged(eye_to_world: Array, focal_length: float) -> mujoco.MjModel:
    """The G1 as MuJoCo draws it, with manikin's camera, samples and size of shadow map."""
    urdf = g1_file()
    text = urdf.read_text().replace("package://", f"{urdf.parents[4]}/")
    start, end = text.find("<mujoco>"), text.find("</mujoco>") + len("</mujoco>")
    if start >= 0:
        text = text[:start] + text[end:]
    options = '<mujoco><compiler discardvisual="false" strippath="false"/></mujoco>'
    spec = mujoco.MjSpec.from_string(text.replace("</robot>", f"{options}</robot>"))
    for geom in [geom for geom in spec.geoms if geom.contype]:
        spec.delete(geom)
    spec.visual.global_.offwidth, spec.visual.global_.offheight = WIDTH, HEIGHT
    spec.visual.quality.offsamples, spec.visual.quality.shadowsize = 4, 1024
    turn = np.zeros(4)
    mujoco.mju_mat2Quat(turn, eye_to_world[:3, :3].ravel())
    degrees = 2 * np.degrees(np.arctan(1 / focal_length))
    world = spec.worldbody
    world.add_camera(pos=eye_to_world[:3, 3], quat=turn, fovy=degrees)
    sun = mujoco.mjtLightType.mjLIGHT_DIRECTIONAL
    world.add_light(pos=[1, -0.6, 1.7], dir=[-0.55, 0.3, -0.85], type=sun)
    plane = mujoco.mjtGeom.mjGEOM_PLANE
    world.add_geom(type=plane, size=[7, 7, 7], pos=[0, 0, -0.85], group=2)
    return spec.compile()


def film(bench: Bench) -> Iterator[Line]:
    files, names, angles = swinging(bench, FILM_FRAMES)
    ours = bench.drive("film", 1, *files)
    ours()
    eye_to_world, eye_to_clip = np.fromfile(bench.answer, np.float32, 32).reshape(
        2, 4, 4
    )
    pictures = np.fromfile(bench.answer, np.uint8, offset=128)
    pictures = pictures.reshape(-1, HEIGHT, WIDTH, 4).astype(int)
    outline, films, stills = pictures[0, ..., 3] > 127, pictures[1::2], pictures[2::2]

    model = staged(eye_to_world.T.astype(float), float(eye_to_clip[1, 1]))
    data = mujoco.MjData(model)
    places = [model.joint(name).qposadr[0] for name in names]
    with mujoco.Renderer(model, HEIGHT, WIDTH) as renderer:

        def draw(row: Array, floor: bool = True) -> Array:
            data.qpos[places] = row
            mujoco.mj_kinematics(model, data)
            mujoco.mj_camlight(model, data)
            shown = mujoco.MjvOption()
            shown.geomgroup[2] = floor
            renderer.update_scene(data, 0, shown)
            picture: Array = renderer.render()
            return picture

        def theirs() -> float:
            start = time.perf_counter()
            for row in angles:
                draw(row)
            return (time.perf_counter() - start) / len(angles)

        covered = draw(angles[0], floor=False).any(axis=2)
        shared = (covered & outline).sum() / (covered | outline).sum()
        require(shared > 0.95, "which pixels the robot covers")
        device = GL.glGetString(GL.GL_RENDERER).decode()
        require(device == machine.device(bench), "the graphics device")
        lit = draw(angles[0])
        model.light_castshadow[:] = False
        shaded = (draw(angles[0]).astype(int) - lit).max(axis=2) > VISIBLE
        model.light_castshadow[:] = True
        require((shaded & ~covered).sum() > 1000, "that there is a floor with a shadow")
        seconds, peer = bench.race(ours, theirs, most_rounds=2)

    meshes = model.geom_dataid[model.geom_type == mujoco.mjtGeom.mjGEOM_MESH]
    triangles = model.mesh_facenum[meshes].sum()
    yield faster(
        f"film the G1, per frame of {FILM_FRAMES}",
        seconds,
        "MuJoCo's renderer",
        peer,
        3,
        f"levels of detail, made within the time, against all {triangles:,} triangles;"
        " the floor has 1 sample against 4",
    )
    differs = np.abs(films - stills).max(axis=3) > VISIBLE
    worst = differs.sum(axis=(1, 2)).max()
    yield Line(
        "its pixels that differ visibly from full detail, % of the picture",
        f"{worst:,} in the worst of {len(films)} frames",
        f"the robot covers {outline.sum():,}",
        100 * worst / (WIDTH * HEIGHT),
        most=1,
    )
