#!/usr/bin/env python3
"""Usage: scripts/tidy.py FILES, from the repository's root, with build-lint configured.

Runs clang-tidy on the source files that have not passed before with the same flags, checks and
included text. Passes are remembered outside the checkout, so a fresh clone benefits too.

Most of the time for a file goes on its headers, so the files of a target are joined and checked
as one. That can only pass them: a file that is named in an error is checked again alone, since the
error may be a clash with another file's private names.
"""

import bisect
import functools
import hashlib
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path.cwd()
BUILD = ROOT / "build-lint"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "voxelforge/tidy"
TIDY = "clang-tidy-22"
IGNORE_GCC_FLAGS = ("-Wno-unknown-warning-option", "-Wno-unused-command-line-argument")


@dataclass(frozen=True)
class Source:
    path: Path
    target: str
    flags: tuple[str, ...]

    def configurations(self) -> list[Path]:
        files = [folder / ".clang-tidy" for folder in self.path.parents]
        return [file for file in files if file.is_relative_to(ROOT) and file.exists()]

    def batch(self) -> object:
        """What it shares with the files that it can be joined to, as in cmake/unity.cmake."""
        has_macros = re.search(rb"^\s*#\s*(define|undef)", self.path.read_bytes(), re.MULTILINE)
        if has_macros or len(self.configurations()) > 1:
            return self
        return self.target, self.flags


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=BUILD, capture_output=True, text=True, errors="replace")


def read_sources() -> dict[Path, Source]:
    sources: dict[Path, Source] = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        _compiler, *flags, _o, output, _c, _file = shlex.split(entry["command"])
        path = Path(entry["file"]).resolve()
        target = output.partition(".dir/")[0]
        sources.setdefault(path, Source(path, target, (*flags, *IGNORE_GCC_FLAGS)))
    return sources


@functools.cache
def digest_of(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def find_records(sources: list[Source]) -> dict[Path, Path]:
    """Names the record of a pass for each source whose includes can be found."""
    compiler = run("clang-22", "-print-prog-name=clang").stdout.strip()
    with tempfile.NamedTemporaryFile("w", suffix=".json") as database:
        commands = [
            {"directory": str(BUILD), "file": str(source.path),
             "arguments": [compiler, *source.flags, "-c", str(source.path)]}
            for source in sources
        ]
        json.dump(commands, database)
        database.flush()
        rules = run("clang-scan-deps-22", "-compilation-database", database.name).stdout
    inputs = {}
    for rule in rules.replace("\\\n", " ").splitlines():
        paths = [BUILD / word for word in shlex.split(rule)[1:]]
        inputs[paths[0]] = paths

    version = run(TIDY, "--version").stdout
    records = {}
    for source in sources:
        if source.path in inputs:
            flags = shlex.join(source.flags).replace(str(ROOT), "")
            key = hashlib.sha256((version + flags).encode())
            for path in source.configurations() + inputs[source.path]:
                key.update(digest_of(path))
            records[source.path] = CACHE / key.hexdigest()
    return records


def passes_alone(source: Source) -> bool:
    result = run(TIDY, "--quiet", source.path, "--", *source.flags)
    if result.returncode != 0:
        print(result.stdout + result.stderr, file=sys.stderr)
    return result.returncode == 0


def find_suspects(sources: list[Source]) -> set[Source]:
    """Checks sources as one file. Gives none if that passes, and otherwise at least one."""
    texts = [source.path.read_bytes() + b"\n" for source in sources]
    last_lines = list(itertools.accumulate(text.count(b"\n") for text in texts))
    folders = sorted({f"-iquote{source.path.parent}" for source in sources})
    with tempfile.NamedTemporaryFile(dir=BUILD, suffix=sources[0].path.suffix) as joined:
        joined.writelines(texts)
        joined.flush()
        result = run(TIDY, "--quiet", joined.name, "--", *sources[0].flags, *folders,
                     "-ferror-limit=0")
    if result.returncode == 0:
        return set()
    for kind in "error", "note":
        lines = re.findall(rf"{re.escape(joined.name)}:(\d+):\d+: {kind}:", result.stdout)
        if lines:
            return {sources[bisect.bisect_left(last_lines[:-1], int(line))] for line in lines}
    return set(sources)


def passing(sources: list[Source]) -> list[Source]:
    """Those of a batch that pass."""
    suspects = find_suspects(sources) if len(sources) > 1 else set(sources)
    if not suspects:
        return sources
    alone = [source for source in sources if source in suspects and passes_alone(source)]
    return alone + passing([source for source in sources if source not in suspects])


def main() -> int:
    known = read_sources()
    sources = []
    for name in sys.argv[1:]:
        if source := known.get(Path(name).resolve()):
            sources.append(source)
        else:
            print(f"{name}: no build target compiles this file", file=sys.stderr)
    failures = len(sys.argv[1:]) - len(sources)

    records = find_records(sources)
    batches: dict[object, list[Source]] = defaultdict(list)
    for source in sources:
        if source.path not in records or not records[source.path].exists():
            batches[source.batch()].append(source)

    def count_failures(batch: list[Source]) -> int:
        passed = passing(batch)
        for source in passed:
            if source.path in records:
                records[source.path].touch()
        return len(batch) - len(passed)

    os.environ["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1"  # As for the compilers.
    CACHE.mkdir(parents=True, exist_ok=True)
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0)))
    with ThreadPoolExecutor(jobs) as pool:
        failures += sum(pool.map(count_failures, sorted(batches.values(), key=len, reverse=True)))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
