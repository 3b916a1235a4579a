"""Pickles, threads, forked and spawned workers, and Ctrl+C."""

import copy
import pickle
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import manikin
import numpy as np
import pytest
from support import PATIENCE, output_of, run_script, start_script

SMALL = (96, 64)


def test_a_pickle_needs_none_of_its_files(monkeypatch: pytest.MonkeyPatch) -> None:
    Path("bot/urdf").mkdir(parents=True)
    Path("bot/meshes").mkdir()
    shutil.copy("part.stl", "bot/meshes/PART.stl")
    Path("bot/package.xml").write_text("<package><name>my_bot</name></package>")
    mesh = '<mesh filename="package://my_bot/meshes/part.stl"/>'
    Path("bot/urdf/r.urdf").write_text(
        Path("robot.urdf").read_text().replace('<box size="1 2 3"/>', mesh)
    )
    values = np.array([[0, 0], [1, 0.5]])
    scenes = [
        manikin.load("bot/urdf/r.urdf").with_motion(values, base_position=[1, 2, 3]),
        manikin.load("g1.urdf")
        .retargeted(manikin.load("take.bvh").mirrored())
        .posed(hide="head*"),
        manikin.load("demo:android", motion="takes"),
        manikin.load("motion.amc"),
    ]
    values[:] = 7
    Path("take.bvh").write_text("changed")
    for folder in "bot", "takes":
        shutil.rmtree(folder)
    for file in "g1.urdf", "skeleton.asf", "motion.amc":
        Path(file).unlink()
    monkeypatch.chdir("/")
    for scene in scenes:
        twin = pickle.loads(pickle.dumps(scene))
        assert (twin.info(), twin.notes) == (scene.info(), scene.notes)
        assert np.array_equal(twin.matrices(), scene.matrices())
        assert np.array_equal(twin.render(size=SMALL), scene.render(size=SMALL))
        assert copy.deepcopy(scene) is scene


def test_a_pickle_has_the_takes_that_a_folder_had_and_nothing_else_of_it() -> None:
    Path("takes/notes.txt").write_text("private words")
    saved = pickle.dumps(manikin.load("demo:android", motion="takes"))
    shutil.copy("take.bvh", "takes/added.bvh")
    assert (
        pickle.loads(saved).clips[-2:] == ["greet", "walk"] and b"private" not in saved
    )


def test_a_file_that_is_too_large_to_copy_must_not_change() -> None:
    # The reader stops at the end of the log, so the padding is never read.
    with open("zstd.mcap", "ab") as log:
        log.truncate(300 << 20)
    scene = manikin.load("robot.urdf", "zstd.mcap")
    saved = pickle.dumps(scene)
    assert len(saved) < 10_000
    assert np.array_equal(pickle.loads(saved).values(), scene.values())
    with open("zstd.mcap", "ab") as log:
        log.write(b"more")
    with pytest.raises(manikin.Error, match="changed since it was loaded"):
        pickle.loads(saved)


def test_results_pickle(take: manikin.Scene) -> None:
    for result in (
        take.trace(),
        take.diff(take.mirrored()),
        manikin.Rig().joint("a"),
    ):
        assert str(pickle.loads(pickle.dumps(result))) == str(result)
    film = take.film(frame=0)
    assert pickle.loads(pickle.dumps(film)).data == film.data


def test_threads_share_a_scene(take: manikin.Scene) -> None:
    def work(frame: int) -> bytes:
        matrices = take.forward(np.tile(take.values(frame=frame), (2000, 1)))
        return matrices.tobytes() + take.render(frame=frame, size=SMALL).tobytes()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(12))) == [work(frame) for frame in range(12)]


@pytest.mark.parametrize(
    ("method", "before"),
    [
        ("fork", "nothing"),
        ("fork", "manikin"),
        ("fork", "mujoco"),
        ("spawn", "manikin"),
        ("forkserver", "manikin"),
    ],
)
def test_a_pool_works_whatever_the_parent_did(method: str, before: str) -> None:
    output = run_script(
        f"""
        import multiprocessing, os, zlib
        import manikin, numpy as np

        def work(job):
            robot, frame = job
            dance = robot.retargeted(manikin.load("take.bvh"))
            matrices = dance.forward(np.tile(dance.values(), (20, 1)))
            pictures = [dance.render(frame=frame + more, size={SMALL}) for more in (0, 5)]
            pictures.append(dance.mirrored().render(frame=frame, size={SMALL}))
            dance.save(f"{{frame}}.gif", frames=range(3), size={SMALL})
            try:
                dance.render(camera="none")
            except manikin.Error as error:
                return [zlib.crc32(own) for own in (matrices, *pictures)], error.cause

        if __name__ == "__main__":
            jobs = [(manikin.load("g1.urdf"), frame) for frame in range(3)]
            if "{before}" == "manikin":
                work(jobs[0])
            if "{before}" == "mujoco":
                import mujoco
                renderer = mujoco.Renderer(mujoco.MjModel.from_xml_path("humanoid.xml"))
                renderer.render()
            with multiprocessing.get_context("{method}").Pool(2) as pool:
                got = pool.map(work, jobs)
            print(got[0] is not None and got == [work(job) for job in jobs], flush=True)
            os._exit(0)
        """,
        MUJOCO_GL="egl",
    )
    assert output == "True\n"


def test_a_fork_is_safe_while_another_thread_works() -> None:
    output = run_script(f"""
        import os, sys, threading
        import manikin

        def work():
            return manikin.load("demo:android").render(size={SMALL}).any()

        def keep_working():
            while not done:
                work()

        done = False
        work()
        thread = threading.Thread(target=keep_working)
        thread.start()
        for _ in range(5):
            if os.fork() == 0:
                sys.exit(0 if work() else 1)
            print(os.wait()[1], end=" ", flush=True)
        done = True
        """)
    assert output == "0 " * 5


def test_a_thousand_forks_meet_no_lock_that_is_held() -> None:
    output = run_script("""
        import os, signal, threading
        import manikin

        def keep_loading():
            while True:
                manikin.load("robot.urdf")

        manikin.load("robot.urdf")
        for _ in range(3):
            threading.Thread(target=keep_loading, daemon=True).start()
        endings = set()
        for _ in range(1000):
            if os.fork() == 0:
                signal.alarm(60)
                os._exit(len(manikin.load("robot.urdf").names) != 7)
            endings.add(os.wait()[1])
        print(endings, flush=True)
        os._exit(0)
        """)
    assert output == "{0}\n"


def test_a_child_gets_the_error_if_its_parent_had_no_opengl() -> None:
    Path("libEGL.so.1").touch()
    code = """
        import os, sys, manikin

        for _ in range(2):
            try:
                manikin.load("demo:cube").render()
            except manikin.Error as error:
                print(error.cause.split(" (")[0], flush=True)
            if os.fork():
                sys.exit(os.wait()[1])
        """
    output = run_script(
        code, LD_LIBRARY_PATH=str(Path.cwd()), __EGL_VENDOR_LIBRARY_FILENAMES="none"
    )
    assert output == "OpenGL 3.3 is not available\n" * 2


# Each of these is still at work when the signal comes.
LONG_CALLS = {
    "film": "walk.save('old.gif', frames=range(10**6), size=(96, 64))",
    "pictures": "walk.render(frames=range(10**6), size=(8, 8))",
    "export": "walk.save('old.csv', frames=range(10**9))",
    "positions": "reaching.positions(frames=range(10**6), nodes='leftWrist')",
    "values": "reaching.values(frames=range(10**6), names=['leftKnee.rx'])",
    "retarget": "manikin.load('g1.urdf').retargeted(long)",
    "pipe": "manikin.load('-')",
}


@pytest.mark.parametrize(
    ("call", "is_forked"), [*((own, False) for own in LONG_CALLS), ("film", True)]
)
def test_other_threads_run_and_ctrl_c_stops_the_work(
    call: str, is_forked: bool
) -> None:
    for name in "old.gif", "old.csv":
        Path(name).write_text("old")
    process = start_script(f"""
        import os, signal, sys, threading
        import manikin, numpy as np

        os.dup2(os.pipe()[0], 0)
        walk = manikin.load("demo:robot")
        reaching = walk.posed(reach={{"leftWrist": [90, 0, 0]}})
        take = manikin.load("take.bvh")
        long = take.with_motion(np.resize(take.values(), (30_000, len(take.channels))))
        if {is_forked} and walk.render(size=(8, 8)).any() and os.fork():
            sys.exit(os.wait()[1])

        # This thread can only send the signal if the call has released the GIL.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(1.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            {LONG_CALLS[call]}
        except KeyboardInterrupt:
            print("stopped", [name for name in os.listdir() if name.startswith(".manikin")])
        print(walk.render(size=(8, 8)).shape)
        """)
    assert output_of(process) == "stopped []\n(8, 8, 4)\n"
    assert Path("old.gif").read_text() == Path("old.csv").read_text() == "old"


def test_ctrl_c_stops_the_command() -> None:
    process = start_script("""
        import signal, sys
        from manikin.__main__ import main

        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.argv[1:] = ["matrices", "demo:robot", "--frames", "0-1000000000"]
        main()
        """)
    with process:
        assert process.stdout and process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT
