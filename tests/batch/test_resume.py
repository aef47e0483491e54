import os
import resource
import shutil
import signal
from functools import partial
from pathlib import Path

import pytest

import spacy_geo
from spacy_geo.batch import Job, run_job
from spacy_geo.batch.journal import Journal
from spacy_geo.writers.result import Result

JOURNAL = Path(".out.jsonl.partial/journal")


def entries(path):
    """Read a copy, since a replay cuts off an unfinished entry."""
    if not path.exists():
        return []
    with Path(shutil.copy(path, "copy")).open("r+b") as file:
        return list(Journal(file).replay())


def first_ids(bench):
    return [int(line[0]) for line in bench.take_log()]


@pytest.mark.slow
@pytest.mark.parametrize(("how", "extension"), [("kill -9", "parquet"), ("Ctrl-C", "html")])
def test_a_stopped_run_resumes(bench, unbroken, cli, how, extension):
    bench.write_input({3: "RAISE", 800: "WAIT"})
    expected = unbroken(extension)
    (output := Path(f"out.{extension}")).write_text("old")
    Path("gate").touch()
    # A shell's background job, as the tests may be, inherits a deaf ear for Ctrl-C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    run = bench.start("places", "in.jsonl", "-o", output, "--workers", 1, preexec_fn=listen)
    bench.waiting_process()
    bench.wait_for(lambda: len(entries(Path(f".{output}.partial/journal"))) == 4)
    if how == "kill -9":
        run.kill()
        Path("gate").unlink()
    else:
        os.killpg(run.pid, signal.SIGINT)
    err = run.communicate(timeout=60)[1]  # stderr closes only when the worker has gone too
    assert run.returncode and "Traceback" not in err and ("--resume" in err) == (how == "Ctrl-C")
    assert output.read_text() == "old"

    bench.take_log()
    Path("gate").unlink(missing_ok=True)
    code, _, err = cli("places", "in.jsonl", "-o", output, "--resume")
    assert (output.read_bytes(), first_ids(bench)) == (expected, [768, 1024, 1280])
    assert code == 1 and "error: 3: KeyError" in err
    assert not list(bench.folder.glob(".*"))


@pytest.mark.slow
def test_a_run_that_ran_out_of_space_resumes(bench, unbroken, cli):
    bench.write_input()
    expected = unbroken()
    Path("out.jsonl").write_text("old")
    limit = (len(expected) // 2,) * 2
    command = "places", "in.jsonl", "-o", "out.jsonl", "--workers", 0
    run = bench.start(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    err = run.communicate(timeout=120)[1]
    assert run.returncode == 1 and "--resume" in err and "Traceback" not in err
    assert Path("out.jsonl").read_text() == "old"
    done = first_ids(bench)
    assert cli(*command, "--resume")[0] == 0 and Path("out.jsonl").read_bytes() == expected
    assert len(done) > 1 and done + first_ids(bench) == list(range(0, 1500, 256))


def interrupt(monitor, size_bytes):
    if monitor.results > 500:
        raise KeyboardInterrupt


@pytest.fixture
def interrupted(bench, cli, monkeypatch):
    """Stop the command after two batches."""

    def run(*options):
        bench.write_input()
        with monkeypatch.context() as patch:
            patch.setattr("spacy_geo.cli.run._Progress.advance", interrupt)
            assert cli("places", "in.jsonl", "-o", "out.jsonl", "--workers", 0, *options)[0] == 130
        bench.take_log()

    return run


def test_a_torn_entry_is_done_again(bench, interrupted, unbroken, cli):
    interrupted()
    JOURNAL.write_bytes(JOURNAL.read_bytes()[:-9] + bytes(99))
    cli("places", "in.jsonl", "-o", "out.jsonl", "--resume", "--workers", 0)
    assert first_ids(bench)[0] == 256 and Path("out.jsonl").read_bytes() == unbroken()


def test_resuming_another_job_is_refused_with_the_reason(bench, interrupted, cli):
    spacy_geo.load(exclude=["geolocate"]).to_disk("model")
    interrupted("--model", "model")
    before = JOURNAL.read_bytes()

    def reason(*args):
        code, _, err = cli(*args, "-o", "out.jsonl", "--resume")
        assert code == 1 and JOURNAL.read_bytes() == before
        return err.partition("change in the ")[2].partition(":")[0]

    same = "places", "in.jsonl", "--model", "model"
    assert reason("places", "in.jsonl") == "model"
    assert reason("locate", "in.jsonl") == "command"
    assert reason(*same, "--threshold", 0.5) == "settings"
    assert reason(*same, "--keep", "text") == "input options"
    assert reason(*same, "--output-format", "csv") == "output format"
    Path("model/geocode/model").write_bytes(b"trained again")
    assert reason(*same) == "model"
    bench.write_input({1: "more"})
    assert reason(*same) == "inputs"


def test_a_forgotten_resume_loses_only_a_short_run(bench, interrupted, cli):
    interrupted()
    now = JOURNAL.stat().st_mtime
    os.utime(JOURNAL, (now + 3600, now + 3600))
    code, _, err = cli("places", "in.jsonl", "-o", "out.jsonl")
    assert code == 1 and "Add --resume" in err
    os.utime(JOURNAL, (now, now))
    code, _, err = cli("places", "in.jsonl", "-o", "out.jsonl", "--workers", 0)
    assert (code, first_ids(bench)[0]) == (0, 0) and "from the beginning" in err


def test_a_journal_of_format_1_still_opens(tmp_path, monkeypatch):
    sample = Path(__file__).parent.parent / "stored/journal-1.bin"
    monkeypatch.chdir(tmp_path)
    header, batch = entries(sample)
    (result,) = (Result(**fields) for fields in batch["results"])
    assert (header["format_version"], result.fields["toponyms"][0]["text"]) == (1, "Tanzania")


@pytest.mark.parametrize(("source", "output"), [("-", "out.jsonl"), ("in.jsonl", None)])
def test_a_pipe_cannot_be_resumed(bench, source, output):
    with pytest.raises(ValueError, match="pipe"):
        run_job(Job(source), output, resume=True)
