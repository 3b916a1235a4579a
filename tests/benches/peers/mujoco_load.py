"""Prints the seconds that MuJoCo takes to load a model. A new process has no meshes cached."""

import sys
import time

import mujoco

start = time.perf_counter()
mujoco.MjModel.from_xml_path(sys.argv[1])
print(time.perf_counter() - start)
