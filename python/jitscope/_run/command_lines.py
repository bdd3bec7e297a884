"""Telling from a child's command line whether it will run a Python that can be profiled."""

import os
from itertools import takewhile
from typing import NamedTuple

_SHELLS = ("sh", "bash", "dash", "zsh")
#: A shell's text is not parsed. These divide it well enough to find the names of programs.
_ENDS_OF_COMMANDS = str.maketrans(dict.fromkeys("`;&|()", "\n"))
_QUOTES = str.maketrans(dict.fromkeys("\"'", " "))
_MOST_BYTES_OF_SCRIPT = 1 << 16


class Place(NamedTuple):
    """Where the child's program is looked for."""

    search_path: list[str]
    folder: str


def runs_python(words: list[str], place: Place) -> bool:
    """Directly, as a script's interpreter, or through a shell or a wrapper such as timeout."""
    words = _add_interpreter(words, place)
    if _is_python(words[0]):
        return _can_be_profiled(words[1:])
    if os.path.basename(words[0]) in _SHELLS:
        text = _read_shell_text(words[1:], place).translate(_QUOTES).translate(_ENDS_OF_COMMANDS)
        commands = filter(None, map(str.split, text.splitlines()))
        uncommented = (each for each in commands if not each[0].startswith("#"))
        words = [word for each in uncommented for word in _add_interpreter(each, place)]
    # A wrapper that reads or sets PYTHONPATH would not get what it expects. The jitscope command
    # either makes a profile of its own, or is one of our helpers.
    if any("PYTHONPATH" in word or os.path.basename(word) == "jitscope" for word in words):
        return False
    pythons = [words[at + 1 :] for at, word in enumerate(words) if _is_python(word)]
    return bool(pythons) and all(map(_can_be_profiled, pythons))


def _is_python(program: str) -> bool:
    """As in python, python3.12 and python3.13t."""
    return os.path.basename(program).removesuffix("t").rstrip("0123456789.") == "python"


def _add_interpreter(words: list[str], place: Place) -> list[str]:
    """If the program is a script, put the words after its "#!" first, as the system does."""
    if _is_python(words[0]):
        return words
    for folder in [""] if "/" in words[0] else place.search_path:
        path = os.path.abspath(os.path.join(place.folder, folder, words[0]))
        if os.path.isfile(path) and os.access(path, os.X_OK):
            line = _read_start(path, 1024).partition("\n")[0]
            interpreter = line[2:].split() if line.startswith("#!") else []
            if interpreter[1:] and os.path.basename(interpreter[0]) == "env":
                del interpreter[0]
            return [*interpreter, path, *words[1:]] if interpreter else words
    return words


def _read_shell_text(arguments: list[str], place: Place) -> str:
    """Return the commands that follow a shell's -c, or are in its script."""
    options = list(takewhile(lambda word: word.startswith("-"), arguments))
    if len(options) == len(arguments):
        return ""
    first = arguments[len(options)]
    if any("c" in option for option in options if not option.startswith("--")):
        return first
    return _read_start(os.path.join(place.folder, first), _MOST_BYTES_OF_SCRIPT)


def _read_start(path: str, size: int) -> str:
    # What is read from a pipe would be lost to the child.
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    with open(path, "rb") as file:
        return os.fsdecode(file.read(size))


def _can_be_profiled(arguments: list[str]) -> bool:
    """With -E, -I or -S, sitecustomize would not run, and so our variables would stay."""
    words = iter(arguments)
    for word in takewhile(lambda word: word.startswith("-"), words):
        for at, letter in enumerate("" if word.startswith("--") else word):
            if letter in "EIS":
                return False
            if letter in "cmWX":
                value = word[at + 1 :] or next(words, "")
                if letter in "cm":
                    return (letter, value) != ("m", "jitscope")
                break
    return True
