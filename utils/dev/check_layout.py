"""Checks what the build cannot: the size of each folder, and circles among one layer's files.

It reads the project's paths from standard input, separated by nulls.
"""

import graphlib
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

MAX_FILES = 30
SOURCE_FOLDERS = ("passes", "runtime", "schema", "utils")


def find_large_folders(paths: list[Path]) -> Iterator[str]:
    for folder, count in Counter(path.parent for path in paths).items():
        if count > MAX_FILES:
            yield f"{folder} has {count} files, and may have {MAX_FILES}"


def find_bad_includes(paths: list[Path]) -> Iterator[str]:
    """A header and its .cpp file count as one, and no two of those may need each other."""
    known, needs = set(paths), defaultdict(set)
    for path in paths:
        if path.parts[0] not in SOURCE_FOLDERS or path.suffix not in (".cpp", ".h"):
            continue
        for included in re.findall(r'^#include "(.*\.h)"', path.read_text(), re.MULTILINE):
            if ".." in included:
                yield f"{path} goes round the layers to include {included}"
            places = (path.parent / included, Path(path.parts[0], included), Path(included))
            if found := next((place for place in places if place in known), None):
                needs[path.with_suffix("")].add(found.with_suffix(""))
    try:
        graphlib.TopologicalSorter({key: used - {key} for key, used in needs.items()}).prepare()
    except graphlib.CycleError as error:
        yield f"these make a circle: {' <- '.join(map(str, error.args[1]))}"


if __name__ == "__main__":
    files = [Path(name) for name in sys.stdin.read().split("\0") if Path(name).is_file()]
    sys.exit("\n".join([*find_large_folders(files), *find_bad_includes(files)]) or 0)
