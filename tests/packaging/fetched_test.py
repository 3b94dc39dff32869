"""FetchContent from a local git repository that holds this checkout's files as they are now.

The class Server takes too long for every run of the tests, and runs only when it is named.
"""
import json
import os
import shlex
import tempfile
import unittest
from pathlib import Path

from route import (BUILD, WITHOUT_GRPC, Route, build_game, commands_for, configure_game, run,
                   scratch_directory)

# Each would break the build or the terrain if it reached our files unanswered.
GAME_FLAGS = "-ffast-math -ffp-contract=fast -fno-exceptions -fno-rtti -Wfloat-equal -Werror"
# The cheapest build that compiles and links every file.
QUICK = ["-DVOXELFORGE_UNITY_TARGETS=ON", "-DVOXELFORGE_CORE_OPTIMIZATION=-O0",
         f"-DCMAKE_CXX_FLAGS={GAME_FLAGS} -DHWY_COMPILE_ONLY_STATIC {os.getenv('CXXFLAGS', '')}"]


def compile_commands(game: Path) -> dict[str, list[str]]:
    entries = json.loads(run("ninja", "-C", game, "-t", "compdb"))
    return {entry["file"]: shlex.split(entry["command"]) for entry in entries
            if entry["output"].endswith(".o")}


class FromGit(Route):
    url: str

    @classmethod
    def setUpClass(cls) -> None:
        # FetchContent would split a URL at a space.
        repository = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        run("git", "init", "--bare", "--initial-branch=main", repository)
        git = ["git", f"--git-dir={repository}", "--work-tree=.", "-c", "user.name=test",
               "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
        run(*git, "add", "--all")
        run(*git, "commit", "--message=The checkout")
        cls.url = f"-DURL={repository.as_uri()}"


class Libraries(FromGit):
    def test_they_run_the_main_job_under_a_games_flags(self) -> None:
        prefix = scratch_directory()
        run("cmake", "--install", BUILD, "--component", "server", "--prefix", prefix)
        self.assert_main_job(prefix, build_game("core;client;c", self.url, *QUICK))

    def test_our_settings_and_the_games_stay_apart(self) -> None:
        game = configure_game("core", self.url, "-DCMAKE_BUILD_TYPE=Debug",
                              "-DVOXELFORGE_UNITY_BUILD=OFF", f"-DCMAKE_CXX_FLAGS=-O0 {GAME_FLAGS}")
        commands = compile_commands(game)
        own = commands.pop(str(game.parent / "mesh.cpp"))
        self.assertEqual([word for word in own if word.startswith(("-O", "-f", "-W", "-w", "-D"))],
                         ["-O0", *GAME_FLAGS.split()])

        core = [words for file, words in commands.items() if "/core/src/" in file]
        self.assertGreater(len(core), 50)
        for words in core:
            for start, last in ("-O", "-O3"), ("-ffp-contract", "-ffp-contract=off"):
                self.assertEqual([word for word in words if word.startswith(start)][-1], last)
            self.assertGreater(words.index("-fno-fast-math"), words.index("-ffast-math"))

        self.assertEqual({Path(file).relative_to(game / "_deps").parts[1] for file in commands},
                         {"core", "files", "proto", "server", "client_sdk"})
        self.assertNotIn("client_sdk/CMakeFiles", run("ninja", "-C", game, "-t", "commands", "all"))
        self.assertIn("Total Tests: 0", run("ctest", "--test-dir", game, "--show-only"))
        cache = (game / "CMakeCache.txt").read_text().splitlines()
        foreign = ("NPM_", "CCACHE_", "CPACK_", "CMAKE_INSTALL_LIBDIR", "zstd_")
        self.assertEqual([line for line in cache if line.startswith(foreign)], [])
        self.assertFalse((game / "compile_commands.json").exists())
        prefix = scratch_directory()
        run("cmake", "--install", game, "--prefix", prefix)
        self.assertEqual(os.listdir(prefix), [])

    def test_the_core_needs_no_grpc(self) -> None:
        game = configure_game("core", self.url, "-DVOXELFORGE_CORE_ONLY=ON", *WITHOUT_GRPC)
        self.assertNotIn("grpc", commands_for(game, "mesh"))


class Server(FromGit):
    def test_it_is_built_and_installed_when_asked_for(self) -> None:
        game = build_game("core;client;c", self.url, *QUICK, "-DVOXELFORGE_BUILD_SERVER=ON",
                          "-DVOXELFORGE_INSTALL=ON")
        prefix = scratch_directory()
        run("cmake", "--install", game, "--prefix", prefix)
        self.assert_main_job(prefix, game)


if __name__ == "__main__":
    unittest.main(defaultTest="Libraries")
