"""The process in which `open_default` has the default gazetteer built."""

import gc
import sys
from pathlib import Path

from .default import build_default

gc.disable()  # millions of objects and no cycles: looking for some takes a third of the time
build_default(Path(sys.argv[1]))
