"""The Go tests run the guides and check what they quote. These check that the guide's code is as it is described."""

import re
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/guides/train-a-policy.md").read_text()
FILES = dict(re.findall(r"(?s)```python\n# (\w+\.py)\n(.*?)```", PAGE))

Script = Callable[[str], subprocess.CompletedProcess[str]]


def test_the_broker_is_short_and_can_be_swept(script: Script, tmp_path: Path) -> None:
    assert len(FILES["soonest.py"].splitlines()) <= 20
    (tmp_path / "study/soonest.py").write_text(FILES["soonest.py"])
    done = script(FILES["study.py"])
    assert done.returncode == 0, done.stderr
    assert re.search(r"Soonest:caution=0.5 .* (better|worse|unclear)", done.stdout)


def test_the_policy_does_as_well_as_a_broker_as_in_its_environment(script: Script) -> None:
    done = script(FILES["train.py"] + """
env = gymnasium.make("gridloom/Queue-v0", jobs=64, split="test")
print(episode(scorer(best), 0), runs.query("broker == 'learned' and repeat == 0").mean_bounded_slowdown.item())
""")
    assert done.returncode == 0, done.stderr
    total, figure = map(float, done.stdout.split()[-2:])
    assert total == pytest.approx(-figure)
