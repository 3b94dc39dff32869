"""Writes the models beside this file: `blender --background --python arch.py`.

The arch has a parent, a mirrored pier, a turned knob and two materials.
"""

from pathlib import Path

import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.object.empty_add(location=(7, 3, 1))
parent = bpy.context.object
sandstone, slate = bpy.data.materials.new("Sandstone"), bpy.data.materials.new("Slate.001")
for location, scale, yaw, material in [
    ((-2, 0, 1.6), (0.6, 0.6, 1.6), 0, sandstone),
    ((2, 0, 1.6), (-0.6, 0.6, 1.6), 0, sandstone),
    ((0, 0, 3.72), (2.9, 0.8, 0.52), 0, slate),
    ((0, 0.9, 3.72), (0.4, 0.4, 0.3), 0.6, slate),
]:
    bpy.ops.mesh.primitive_cube_add(location=location, rotation=(0, 0, yaw))
    bpy.context.object.scale = scale
    bpy.context.object.parent = parent
    bpy.context.object.data.materials.append(material)

stem = str(Path(__file__).resolve().with_suffix(""))
bpy.ops.wm.obj_export(filepath=stem + ".obj")
bpy.ops.export_scene.gltf(filepath=stem + ".glb")
bpy.ops.export_scene.gltf(filepath=stem + ".gltf", export_format="GLTF_SEPARATE")
