"""The packages of `cpack`, unpacked in a scratch directory. scripts/bare-root gives them to apt."""
import re
import unittest
from pathlib import Path

from route import BUILD, Route, build_game, found_in, run, scratch_directory


def owner(path: str) -> str:
    """The package of this machine that holds a file in /usr/lib or /usr/include."""
    return run("dpkg-query", "--search", "*" + path.removeprefix("/usr")).split(":")[0]


class Debian(Route):
    packages: dict[str, Path]
    prefix: Path
    game: Path

    @classmethod
    def setUpClass(cls) -> None:
        root = scratch_directory()
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", root / "packages")
        cls.packages = {path.name.split("_")[0]: path for path in root.glob("packages/*.deb")}
        for package in cls.packages.values():
            run("dpkg-deb", "--extract", package, root / "unpacked")
        cls.prefix = root / "unpacked/usr"
        cls.game = build_game("core;client;c", *found_in(cls.prefix))

    def dependencies(self, package: str) -> set[str]:
        field = run("dpkg-deb", "--field", self.packages[package], "Depends")
        return {entry.split()[0] for entry in field.split(",")}

    def test_they_run_the_main_job(self) -> None:
        self.assert_main_job(self.prefix, self.game)

    def test_each_has_its_notices_and_files_of_its_own(self) -> None:
        self.assertCountEqual(self.packages,
                              ["voxelforge", "libvoxelforge-client1", "libvoxelforge-dev"])
        files = []
        for name, package in self.packages.items():
            listing = run("dpkg-deb", "--contents", package)
            self.assertIn(f"./usr/share/doc/{name}/THIRD_PARTY_NOTICES.txt", listing)
            self.assertEqual(set(re.findall(r"^\S+ (\S+)", listing, re.MULTILINE)), {"root/root"})
            files += re.findall(r"^[-l].* (\./\S+)", listing, re.MULTILINE)
        self.assertEqual(len(files), len(set(files)))

    def test_they_depend_on_each_library_that_they_load(self) -> None:
        for name, pattern in ("voxelforge", "bin/*"), ("libvoxelforge-client1", "**/*.so.1"):
            program, = self.prefix.glob(pattern)
            needed = re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "--dynamic", program))
            paths = dict(re.findall(r"(\S+) => (\S+)", run("ldd", program)))
            owners = {owner(paths[library]) for library in needed if library in paths}
            self.assertIn("libc6", owners)
            dependencies = self.dependencies(name)
            for package in owners:
                names = run("dpkg-query", "--show", "--showformat=${Package} ${Provides}", package)
                self.assertTrue(dependencies.intersection(re.split("[ ,]", names)), package)
            self.assertFalse([entry for entry in dependencies if entry.endswith("-dev")])

    def test_the_development_package_brings_each_library_that_a_game_links(self) -> None:
        direct = self.dependencies("libvoxelforge-dev")
        self.assertIn("libvoxelforge-client1", direct)
        only_depends = [f"--no-{kind}" for kind in ("recommends", "suggests", "conflicts", "breaks",
                                                    "replaces", "enhances")]
        brought = run("apt-cache", "depends", "--recurse", "--installed", *only_depends,
                      *direct - {"libvoxelforge-client1"}).splitlines()
        command = run("ninja", "-C", self.game, "-t", "commands", "-s", "dig")
        # Abseil has dozens, in one package.
        linked = set(re.findall(r" (/usr/lib/\S+/lib(?!absl_(?!status\.))[^/ ]+)", command))
        self.assertGreater(len(linked), 5)
        self.assertLessEqual({owner(path) for path in linked}, set(brought))


if __name__ == "__main__":
    unittest.main()
