"""Puts simrun and its source into the wheel. simrun is built here with Go, or is the one that scripts/release has built."""

import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SOURCE = Path(__file__).resolve().parent.parent


def package_version() -> str:
    """The version that a release has written into the Go source, as PEP 440 spells it."""
    stamp = SOURCE / "internal/base/version/release.go"
    if not stamp.exists():
        raise RuntimeError(f"gridloom is built from the folder python of its whole source tree, but {stamp} is missing")
    release = re.search(r'const release = "v([\d.]+)-?(.*)"', stamp.read_text())
    if not release:
        return "0.0.0.dev0"
    number, suffix = release.groups()
    if re.fullmatch(r"((alpha|beta|rc)\.?\d*)?", suffix):
        return number + suffix
    return f"{number}.dev0+{suffix}"


def find_go() -> str:
    go = shutil.which("go")
    if go is None:
        raise RuntimeError("building gridloom needs Go, and there is no go on the PATH; install it from https://go.dev/dl, or install a release's wheel")
    return go


def go_source() -> list[Path]:
    """The files on which the modules of `simrun new` build. Go names them, so that tests and a clone's stray files stay out."""
    lists = ["GoFiles", "SFiles", "EmbedFiles", "IgnoredGoFiles", "IgnoredOtherFiles"]
    template = "".join("{{range ." + files + "}}{{$.Dir}}/{{println .}}{{end}}" for files in lists)
    listed = subprocess.check_output([find_go(), "list", "-find", "-f", template, "./..."], cwd=SOURCE, encoding="utf-8")
    return [SOURCE / "go.mod", SOURCE / "go.sum", *(Path(line) for line in listed.splitlines() if not line.endswith("_test.go"))]


def build_simrun(folder: Path) -> Path:
    program = folder / ("simrun.exe" if os.name == "nt" else "simrun")
    command = [find_go(), "build", "-trimpath", "-ldflags=-s -w", "-o", str(program), "./cmd/simrun"]
    subprocess.run(command, cwd=SOURCE, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
    return program


class SimrunHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            build_simrun(Path(self.root, "src/gridloom"))
            return
        if "GRIDLOOM_WHEEL_SIMRUN" in os.environ:
            program, platform = Path(os.environ["GRIDLOOM_WHEEL_SIMRUN"]), os.environ["GRIDLOOM_WHEEL_PLATFORM"]
        else:
            program, platform = build_simrun(Path(self.scratch.name)), re.sub(r"[-.]", "_", sysconfig.get_platform())
            platform = re.sub(r"^macosx_(1[1-9]|[2-9]\d)_\d+", r"macosx_\1_0", platform)  # from macOS 11, pip knows no minor versions
        build_data["force_include"][str(program)] = f"gridloom/{program.name}"
        for file in go_source():
            build_data["force_include"][str(file)] = f"gridloom/source/{file.relative_to(SOURCE).as_posix()}"
        build_data.update(tag=f"py3-none-{platform}", pure_python=False)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
