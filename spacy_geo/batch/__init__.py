"""Jobs over many documents: worker processes, resuming, and Dask."""

from .job import Job
from .monitor import Monitor
from .run import run_job

__all__ = ["Job", "Monitor", "run_job"]
