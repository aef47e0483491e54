import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest

from spacy_geo.batch import Job, run_job

distributed = pytest.importorskip("distributed", reason="needs the dask extra")


@pytest.fixture
def address(bench, monkeypatch):
    """A scheduler and two workers on loopback, which work in another folder than the client."""
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "1")
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(bench.folder))
    (elsewhere := bench.folder / "cluster").mkdir()
    common = "--scheduler-file", "scheduler.json", "--host", "127.0.0.1", "--no-dashboard"
    common += "--dashboard-address", "127.0.0.1:0"
    settings = {"module": "dask", "cwd": elsewhere, "stderr": subprocess.DEVNULL}
    bench.start("scheduler", *common, "--port", 0, **settings)
    bench.start("worker", *common, "--nworkers", 2, "--nthreads", 1, **settings)
    with distributed.Client(scheduler_file=elsewhere / "scheduler.json", timeout=120) as client:
        client.wait_for_workers(2, timeout=120)
        return client.scheduler.address


def read_parts(folder):
    return b"".join(part.read_bytes() for part in sorted(Path(folder).iterdir()))


@pytest.mark.slow
def test_a_cluster_survives_a_killed_worker_client_and_document(bench, unbroken, address, cli):
    bench.write_input({300: "WAIT"})
    expected = unbroken()

    # A worker is killed in the middle of a part.
    Path("gate").touch()
    run = bench.start("places", "in.jsonl", "-o", "out.jsonl", "--scheduler", address)
    os.kill(bench.waiting_process(), signal.SIGKILL)
    Path("gate").unlink()
    assert (run.wait(120), read_parts("out.jsonl")) == (0, expected)
    loads = [line for line in Path("log").read_text().splitlines() if line.startswith("probe")]
    assert len(loads) == len(set(loads)) and len(bench.take_log()) >= 6

    # The client is killed, and the run resumed.
    Path("gate").touch()
    command = "places", "in.jsonl", "-o", "out.parquet", "--scheduler", address
    run = bench.start(*command)
    bench.waiting_process()
    journal = Path(".out.parquet.partial/journal")
    header = journal.read_bytes()[:4]
    bench.wait_for(lambda: journal.stat().st_size > 4 + int.from_bytes(header))
    run.kill()
    run.wait()
    Path("gate").unlink()
    assert not Path("out.parquet").exists()
    code, _, err = cli(*command, "--resume")
    assert code == 0 and "resuming after" in err
    mentions = sum(len(json.loads(line)["toponyms"]) for line in expected.splitlines())
    assert pq.read_table("out.parquet").num_rows == mentions > 0

    # A document kills every worker that it reaches.
    Path("deadly.jsonl").write_text('{"id": "bad", "text": "DIE"}\n{"id": "good", "text": "Peru"}')
    code, _, err = cli("places", "deadly.jsonl", "-o", "rest.jsonl", "--scheduler", address)
    assert code == 1 and "error: bad: it killed its worker" in err
    assert json.loads(read_parts("rest.jsonl"))["id"] == "good"


@pytest.mark.slow
def test_the_slurm_recipe_runs_on_a_local_cluster(root, tmp_path, monkeypatch):
    class StandIn(distributed.LocalCluster):
        def __init__(self, **slurm):
            local = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
            super().__init__(n_workers=1, processes=False, local_directory=tmp_path, **local)

        def adapt(self, minimum_jobs, maximum_jobs):
            pass

    monkeypatch.setitem(sys.modules, "dask_jobqueue", SimpleNamespace(SLURMCluster=StandIn))
    monkeypatch.chdir(tmp_path)
    Path("articles").mkdir()
    Path("articles/a.txt").write_text("Rabies persists in Tanzania.")
    exec((root / "docs/scale.md").read_text("utf-8").split("```python")[1].split("```")[0], {})
    assert pq.read_table("places.parquet")["place_country"].to_pylist() == ["TZ"]


@pytest.mark.parametrize(
    ("output", "settings", "message"),
    [("o.csv", {}, "NAME.parquet"), ("o.jsonl", {"workers": 2}, "own workers")],
)
def test_what_a_cluster_cannot_do_is_refused_before_connecting(tmp_path, output, settings, message):
    with pytest.raises(ValueError, match=message):
        run_job(Job(tmp_path), tmp_path / output, scheduler="unused", **settings)
