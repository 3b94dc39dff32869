#!/usr/bin/env python3
"""Usage: scripts/check_layers.py [TOP_DIRECTORY...], from the repository's root.

Fails if the #include lines under a top directory form a cycle between its layers. Each folder is
a layer, with all that is nested in it. So is each loose header with its source file, which lets
one loose file use every folder while every folder uses another.
"""

import graphlib
import itertools
import os
import re
import sys
from collections import defaultdict
from pathlib import Path

TOP_DIRECTORIES = ["core/src", "cli", "server", "client_sdk", "client_sdk/src"]
INCLUDE = re.compile(r'\s*#\s*include\s*"([^"]+)"')

# For each layer, the layers that it includes, each with one line that does so.
Graph = dict[str, dict[str, str]]


def layer_of(file: Path, top: Path) -> str:
    first, *rest = file.relative_to(top).parts
    return f"{top / first}/" if rest else f"{top / Path(first).stem}.*"


def resolve(name: str, source: Path, top: Path) -> Path | None:
    """Finds an included file, if it is under `top`, by the search paths that the targets use."""
    for directory in [*source.parents, top / "include"]:
        file = Path(os.path.normpath(directory / name))
        if file.is_file():
            return file if file.is_relative_to(top) else None
    return None


def read_graph(top: Path) -> Graph:
    graph: Graph = defaultdict(dict)
    for source in sorted(top.rglob("*")):
        if source.suffix not in (".c", ".cpp", ".h") or "node_modules" in source.parts:
            continue
        layer = layer_of(source, top)
        for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
            match = INCLUDE.match(line)
            included = resolve(match[1], source, top) if match else None
            if included and layer_of(included, top) != layer:
                graph[layer].setdefault(layer_of(included, top), f"{source}:{number}: {line}")
    return graph


def describe_cycles(graph: Graph) -> list[str]:
    """Removes each cycle's edges as it finds them, so that no two cycles share an edge."""
    descriptions: list[str] = []
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return descriptions
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            lines = [graph[user].pop(used) for user, used in itertools.pairwise(cycle)]
            descriptions.append("\n  ".join([f"include cycle: {' -> '.join(cycle)}", *lines]))


def main() -> int:
    problems: list[str] = []
    for top in map(Path, sys.argv[1:] or TOP_DIRECTORIES):
        problems += describe_cycles(read_graph(top)) if top.is_dir() else [f"no directory {top}"]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
