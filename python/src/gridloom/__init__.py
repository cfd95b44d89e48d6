"""Gridloom: simulate grids and clouds, write brokers, and train schedulers."""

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
