#!/usr/bin/env python3
"""Follows guides as a reader would: runs their commands and writes their files, outside the checkout.

    tests/manual/follow_guides.py [GUIDE...]

Each guide builds the library, so install ccache first. SDL3's needs micromamba.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from pages import GUIDES, ROOT, steps

# These copy their whole example, and quote from it.
TOURS = ["back-ends", "sdl"]


def culled_most(result):
    if counts := re.search(r"from (\d+) of (\d+)", result):
        return int(counts[1]) <= int(counts[2]) / 2
    return int(re.search(r"hid (\d+)%", result)[1]) >= 50


def follow(guide, work):
    prepare, build = steps(guide, "sh")
    written = work / "written"
    written.mkdir(exist_ok=True)
    (written / "CMakeLists.txt").write_text(*steps(guide, "cmake"))
    if guide in GUIDES:
        (written / "main.cpp").write_text("\n".join(steps(guide, "cpp")))
    # Packages are installed as the other scripts do it, which asks nothing if they are there.
    script = (f"source scripts/packages.sh\n{prepare.replace('sudo apt install', 'install_packages')}"
              f"mv ../written/* .\nexport CCACHE_BASEDIR=$PWD\n"
              + build.replace(" && ", "\n"))
    launcher = {"CMAKE_CXX_COMPILER_LAUNCHER": "ccache"} if shutil.which("ccache") else {}
    done = subprocess.run(["xvfb-run", "--auto-servernum", "bash", "-ec", script],
                          cwd=work / "checkout", env=os.environ | launcher, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    result = re.search(r"^The same picture.*", done.stdout, flags=re.M)
    if done.returncode != 0 or not result or not culled_most(result[0]):
        sys.exit(f"{done.stdout}\nThe guide {guide} did not give a culled and checked frame.")
    print(f"{guide}: {result[0]}", flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        shutil.copytree(ROOT, work / "checkout",
                        ignore=shutil.ignore_patterns(".*", "build", "node_modules"))
        for guide in sys.argv[1:] or [*GUIDES, *TOURS]:
            follow(guide, work)


if __name__ == "__main__":
    main()
