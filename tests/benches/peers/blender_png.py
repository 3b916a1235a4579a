"""Run by Blender: draws the first frame of a capture, with a limb on each bone, over a floor.

    blender --background --factory-startup --python blender_png.py -- TAKE.bvh OUT.png ANSWER.json

It uses Workbench, the quickest of Blender's engines. The answer is where each joint was drawn.
"""

import io
import json
import sys
from pathlib import Path

import bmesh
import bpy
from io_anim_bvh import import_bvh
from mathutils import Matrix, Vector


def main(capture: str, picture: str, answer: str) -> None:
    scene = bpy.context.scene
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    # The importer of Blender 3.4 asks for the mode "rU", which Python 3.11 no longer has.
    import_bvh.open = lambda path, _mode: io.StringIO(Path(path).read_text())
    bpy.ops.import_anim.bvh(filepath=capture)
    rig = bpy.context.object
    scene.frame_set(1)
    heads = {bone.name: rig.matrix_world @ bone.head for bone in rig.pose.bones}
    low, high = (Vector(map(pick, zip(*heads.values()))) for pick in (min, max))
    size, center = (high - low).length, (low + high) / 2

    body = bmesh.new()
    for bone in rig.pose.bones:
        middle = (
            rig.matrix_world @ bone.matrix @ Matrix.Translation((0, bone.length / 2, 0))
        )
        stretch = Matrix.Diagonal((size / 30, bone.length / 2, size / 30, 1))
        bmesh.ops.create_uvsphere(
            body, u_segments=16, v_segments=8, radius=1, matrix=middle @ stretch
        )
    floor = Matrix.Translation((center.x, center.y, low.z))
    bmesh.ops.create_grid(body, x_segments=1, y_segments=1, size=2 * size, matrix=floor)
    mesh = bpy.data.meshes.new("body")
    body.to_mesh(mesh)
    scene.collection.objects.link(bpy.data.objects.new("body", mesh))

    back = Vector((0.5, -0.85, 0.25))
    scene.camera.location = center + 2.5 * size * back
    scene.camera.rotation_euler = back.to_track_quat("Z", "Y").to_euler()
    scene.camera.data.clip_end = 10 * size
    scene.render.engine = "BLENDER_WORKBENCH"
    scene.display.render_aa = "FXAA"
    scene.display.shading.show_shadows = True
    scene.render.resolution_x, scene.render.resolution_y = 1280, 720
    scene.render.filepath = picture
    bpy.ops.render.render(write_still=True)
    # Blender's Z is the capture's Y.
    places = {name: [head.x, head.z, -head.y] for name, head in heads.items()}
    Path(answer).write_text(json.dumps(places))


main(*sys.argv[sys.argv.index("--") + 1 :])
