"""The addon in Godot's editor and renderer, and the command line's export in its importer."""
import json
import os
import re
import shutil
import signal
import subprocess
import time
from xml.etree import ElementTree

from stage import GODOT, TIMEOUT_SECONDS, Stage, voxelforge

DOCUMENTED = "class", "method", "member", "signal", "constant"
PRESET = """[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter="*.stamp"
exclude_filter=""
[preset.0.options]
binary_format/architecture="x86_64"
"""


class Tools(Stage):
    def test_the_readmes_command_starts_the_game(self) -> None:
        save, log = self.folder / "save", self.folder / "log"
        command = ["xvfb-run", "-a", "scripts/play", "--alone", f"--save={save}"]
        with log.open("w") as output:
            game = subprocess.Popen(command, env=self.environment, stdout=output,
                                    stderr=subprocess.STDOUT, start_new_session=True)
        self.addCleanup(game.wait)
        self.addCleanup(os.killpg, game.pid, signal.SIGTERM)
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (save / "world.sqlite-head").exists():
            self.assertTrue(game.poll() is None and time.monotonic() < deadline, log.read_text())
            time.sleep(0.1)
        self.assertNotIn("SCRIPT ERROR", log.read_text())

    def test_the_editor_previews_the_world_file_and_saves_nothing(self) -> None:
        project = self.copy_project()
        log = self.run_godot("--editor", "tests/preview.tscn", project=project)
        # Each has the world's name, whether it has meshes, and the nodes that a save would hold.
        reports = [json.loads(line) for line in re.findall(r"@(\[.*)", log)]
        self.assertEqual(reports, [[name, True, 2] for name in ("Plain", "Moved", "Edited")])
        self.assertFalse((project / "preview_save").exists())

    def test_the_editor_has_help_for_every_public_name(self) -> None:
        self.run_godot("--doctool", self.folder, "--gdscript-docs", "res://addons/voxelforge")
        described: list[str] = []
        bare: list[str] = []
        for page in self.folder.glob("VoxelForge*.xml"):
            for item in ElementTree.parse(page).iter():
                name = item.get("name", "_")
                is_script = ".gd" in item.get("value", "") or item.get("value") == "<Object>"
                if item.tag in DOCUMENTED and not is_script:
                    help_text = item.findtext("brief_description") or "".join(item.itertext())
                    if not name.startswith("_"):
                        (described if help_text.strip() else bare).append(f"{page.stem}.{name}")
        self.assertEqual(bare, [])
        self.assertIn("VoxelForgeTerrain.carve", described)

    def draw(self, case: str) -> None:
        log = self.run_godot(
            "--rendering-method", "gl_compatibility", "--audio-driver", "Dummy",
            "--display-driver", "x11", "--resolution", "128x96", "--script", "tests/tool_cases.gd",
            "--", case, launcher=("xvfb-run", "-a", GODOT))
        self.assertIn("\npassed\n", log)

    def test_the_shader_draws_generated_and_replaced_textures(self) -> None:
        self.draw("draws_generated_and_replaced_textures")

    def test_the_water_shader_draws_clear_shallows_and_dark_depths(self) -> None:
        self.draw("draws_clear_shallows_and_dark_depths")

    def test_an_exported_pack_plays_offline(self) -> None:
        project = self.copy_project()
        (project / "export_presets.cfg").write_text(PRESET)
        shipped = self.folder / "shipped"
        libraries = "addons/voxelforge/bin"
        shutil.copytree(project / libraries, shipped / libraries)
        self.run_godot("--export-pack", "Linux", shipped / "game.pck", project=project)
        case = "test_the_island_has_its_spawn_points_and_a_sea_that_does_not_collide"
        log = self.run_godot("--main-pack", shipped / "game.pck",
                             "--script", "res://tests/island_cases.gd", "--", case, project=shipped)
        self.assertIn("\npassed\n", log)

    def test_an_exported_cave_has_usable_uvs_and_tangents(self) -> None:
        model = self.folder / "cave.glb"
        voxelforge("export", "--world", "worlds/tunnel_network.json",
                   "--box=-64,-64,-192,64,64,-64", "--out", model)
        self.run_case("tool_cases.gd", "imports_an_export_with_usable_uvs_and_tangents", model)
