import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session", autouse=True)
def _simrun(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Builds simrun, unless GRIDLOOM_SIMRUN names one. Scripts that a test starts find it, and the package."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT / "python/src"))
        if "GRIDLOOM_SIMRUN" not in os.environ:
            program = tmp_path_factory.mktemp("bin") / "simrun"
            subprocess.run(["go", "build", "-o", program, "./cmd/simrun"], cwd=ROOT, check=True)
            patch.setenv("GRIDLOOM_SIMRUN", str(program))
        yield


@pytest.fixture
def scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The folder of temporary files, for this process and those that it starts."""
    folder = tmp_path / "it's temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def script(tmp_path: Path) -> Callable[[str], subprocess.CompletedProcess[str]]:
    """Runs source as the script study/main.py, from the folder above it."""
    (tmp_path / "study").mkdir()

    def run(source: str) -> subprocess.CompletedProcess[str]:
        (tmp_path / "study/main.py").write_text(source)
        return subprocess.run([sys.executable, "-B", "study/main.py"], cwd=tmp_path, capture_output=True, text=True, timeout=120, check=False)

    return run
