"""Checks that Blender makes one armature, with its action, of an exported capture.

usage: blender --background --factory-startup --python-exit-code 1 --python armature.py -- GLB JSON

The JSON is what `manikin matrices --time=SECONDS` prints for the capture, which must be Y-up.
"""

import json
import sys
from pathlib import Path

import bpy
import numpy as np

# Debian's Blender still asks NumPy for this name.
vars(np)["bool"] = bool

glb, matrices = sys.argv[sys.argv.index("--") + 1 :]
pose = json.loads(Path(matrices).read_text(encoding="utf-8"))
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=glb)

(armature,) = (thing for thing in bpy.data.objects if thing.type == "ARMATURE")
(body,) = (thing for thing in bpy.data.objects if thing.type == "MESH")
assert body.find_armature() == armature, "the body is not skinned to the armature"
assert armature.animation_data.action in bpy.data.actions.values(), "there is no action"

frame = pose["time"] * bpy.context.scene.render.fps
bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
want = np.array([node["world"][12:15] for node in pose["nodes"]])
heads = [armature.pose.bones[node["name"]].head for node in pose["nodes"]]
z_up = np.array([armature.matrix_world @ head for head in heads])
got = z_up[:, [0, 2, 1]] * [1, 1, -1]
error = np.abs(got - want).max() / np.abs(want).max()
assert error < 2e-4, f"the bones are off by {error:.2g}"
print(f"Blender has one armature of {len(heads)} bones, off by {error:.1e}")
