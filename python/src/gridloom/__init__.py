"""Gridloom: simulate grids and clouds, write brokers, and train schedulers.

`run` and `sweep` make results, `table` opens them as pandas frames, and `compare` tests the brokers of a sweep.
A subclass of `Broker` is a scheduler. The module `envs` has the Gymnasium environments.

Errors are `Error`, and warnings are `RunWarning`. To use Go brokers of your own, name their program in the
environment variable GRIDLOOM_SIMRUN.
"""

from ._broker import Broker
from ._command import Error
from ._comparison import compare
from ._experiment import run, sweep
from ._policy import Policy
from ._process import RunWarning
from ._program import serve
from ._results import Summary, table
from ._view import VM, Host, Task, View
from .envs import register as _register

__all__ = ["VM", "Broker", "Error", "Host", "Policy", "RunWarning", "Summary", "Task", "View", "compare", "run", "serve", "sweep", "table"]

_register()
