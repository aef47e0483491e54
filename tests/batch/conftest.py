import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

SITE = Path(__file__).with_name("site")
TOWNS = ["Lima, Peru", "Kisumu, Kenya", "Ipoh, Malaysia"]


class Bench:
    """A folder with `in.jsonl`, in which commands run with the faults of `site/faulty.py`."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = []

    def write_input(self, special=None):
        """Six batches of documents. `special` has the texts of some, by id."""
        texts = {i: f"Bats were netted in {TOWNS[i % 3]}." for i in range(0, 1500, 50)}
        texts |= special or {}
        lines = (json.dumps({"id": i, "text": texts.get(i, "")}) for i in range(1500))
        (self.folder / "in.jsonl").write_text("\n".join(lines))

    def start(self, *args, module="faulty", **settings):
        command = [sys.executable, "-m", module, *map(str, args)]
        settings = {"stderr": subprocess.PIPE, **settings}
        self.processes.append(
            subprocess.Popen(command, text=True, start_new_session=True, **settings)
        )
        return self.processes[-1]

    def take_log(self):
        """For each batch since the last call: its first id, process and thread setting."""
        lines = [line.split() for line in (self.folder / "log").read_text().splitlines()]
        (self.folder / "log").unlink()
        return [line for line in lines if line[0] != "probe"]

    def wait_for(self, condition):
        deadline = time.monotonic() + 120
        while not (value := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return value

    def waiting_process(self):
        """The id of the process that has reached the document WAIT while the gate is shut."""
        (mark,) = self.wait_for(lambda: list(self.folder.glob("waiting-*")))
        mark.unlink()
        return int(mark.name.removeprefix("waiting-"))


@pytest.fixture
def bench(tmp_path, monkeypatch, gazetteer):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(SITE)
    monkeypatch.setenv("PYTHONPATH", str(SITE), prepend=os.pathsep)
    monkeypatch.setenv("FAULTY_FOLDER", str(tmp_path))
    monkeypatch.setattr("spacy_geo.cli.places.find_places", __import__("faulty").answer)
    yield (bench := Bench(tmp_path))
    for process in bench.processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


@pytest.fixture
def unbroken(bench, cli):
    """The output of a run in one process that nothing disturbs."""

    def run(extension="jsonl"):
        cli("places", "in.jsonl", "-o", f"unbroken.{extension}", "--workers", 0)
        bench.take_log()
        return Path(f"unbroken.{extension}").read_bytes()

    return run
