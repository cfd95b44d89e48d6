import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from gridloom._command import simrun

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text()
*EXAMPLES, ENDING = re.findall(r"(?s)```python\n(.*?)```", PAGE)


def test_the_examples_run(script: Callable[[str], subprocess.CompletedProcess[str]]) -> None:
    done = script("".join(EXAMPLES))
    assert done.returncode == 0, done.stderr
    assert re.search(r"Soonest:caution=0.5 .* (better|worse|unclear)", done.stdout)


def test_the_broker_is_served(tmp_path: Path) -> None:
    broker = EXAMPLES[-1].partition("\n\n\n")[0]
    assert len(broker.splitlines()) <= 15
    (tmp_path / "soonest.py").write_text(f"import gridloom\n{broker}\n{ENDING}")
    (command,) = re.findall(r"\$ simrun (.*)", PAGE)
    done = subprocess.run(["sh", "-c", f'"$0" {command.replace("python", sys.executable)}', simrun()], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "100 of 100 done" in done.stdout
