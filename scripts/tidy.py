#!/usr/bin/env python3
"""Runs clang-tidy on source files: scripts/tidy.py BUILD_FOLDER FILE...

Most of clang-tidy's time goes on the same headers in each file. So files that share a folder and a
command line are joined, and checked as one. If that finds anything, they are checked again one by
one, and only this second verdict counts.
"""
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

INCLUDE = re.compile(r"^#include .*", re.MULTILINE)
# A name declared outside any function or class, which clang-format puts on an unindented line.
OUTER_NAME = re.compile(
    r"^(?:(?:struct|class|enum class|enum|using) (?!namespace)(\w+)\b(?!::)"
    r"|(?!namespace|using|template)[A-Za-z\[][^=({\n]*?[ *&](\w+)(?:[({\[;]| =))", re.MULTILINE)
MOST_FILES_JOINED = 12


@dataclass
class Unit:
    """Files that can be checked as one."""
    folder: Path
    command: list[str]
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


def read_commands(build: Path) -> dict[Path, list[str]]:
    """Each file's compiler and flags, less its input, its output and GCC's precompiled header."""
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        words = words[:words.index("-o")]
        if "-Winvalid-pch" in words:
            start = words.index("-Winvalid-pch")
            del words[start:start + 3]
        commands.setdefault(Path(entry["file"]).resolve(), words)
    return commands


def join_files(files: list[Path], commands: dict[Path, list[str]]) -> list[Unit]:
    units: list[Unit] = []
    for file in files:
        text = file.read_text()
        names = {kind or other for kind, other in OUTER_NAME.findall(text)}
        # Highway's files include themselves.
        if file not in commands or "HWY_TARGET_INCLUDE" in text:
            units.append(Unit(file.parent, [], [file]))
            continue
        for unit in units:
            if ((unit.folder, unit.command) == (file.parent, commands[file])
                    and not unit.names & names and len(unit.files) < MOST_FILES_JOINED):
                break
        else:
            unit = Unit(file.parent, commands[file])
            units.append(unit)
        unit.files.append(file)
        unit.names |= names
    return units


def joined_text(files: list[Path]) -> str:
    """The files themselves, not #includes of them, since some checks look only at the main file."""
    parts: list[str] = []
    included: set[str] = set()
    for file in files:
        text = file.read_text()
        includes = set(INCLUDE.findall(text))
        for line in includes & included:
            text = text.replace(line + "\n", "\n", 1)
        included |= includes
        parts.append(text)
    return "".join(parts)


def tidy(file: Path, arguments: list[str]) -> str:
    """What clang-tidy has against the file, or nothing."""
    run = subprocess.run(
        ["clang-tidy", "--quiet", "--extra-arg=-Wno-ignored-optimization-argument", file, *arguments],
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    return f"clang-tidy fails on {file}:\n{run.stdout}" if run.returncode != 0 else ""


def check(unit: Unit, build: Path, commands: dict[Path, list[str]]) -> str:
    if len(unit.files) > 1:
        first = unit.files[0]
        joined = build / "tidy" / "-".join(first.parts[-3:])
        joined.parent.mkdir(exist_ok=True)
        joined.write_text(joined_text(unit.files))
        # One file's local may now shadow another's constant. The build checks for real shadowing.
        if not tidy(joined, ["--", *unit.command[1:], "-iquote", str(unit.folder), "-Wno-shadow"]):
            return ""
        print(f"Checking the files of {joined} one by one", flush=True)
    # For a file that this build leaves out, clang-tidy guesses the flags from its neighbours'.
    return "".join(tidy(file, ["--", *commands[file][1:]] if file in commands else ["-p", str(build)])
                   for file in unit.files)


def main() -> int:
    build, *files = (Path(argument).resolve() for argument in sys.argv[1:])
    commands = read_commands(build)
    units = sorted(join_files(files, commands), key=lambda unit: -len(unit.files))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        findings = "".join(pool.map(lambda unit: check(unit, build, commands), units))
    print(findings, end="")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
