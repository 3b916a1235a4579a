"""Draws a character with F3D: python f3d_png.py CHARACTER PICTURE"""

import sys

import f3d

f3d.Engine.autoload_plugins()
engine = f3d.Engine.create_egl()
engine.window.size = 1280, 720
engine.scene.add(sys.argv[1])
engine.window.render_to_image().save(sys.argv[2])
