import json
import os
import signal
from itertools import groupby
from pathlib import Path

import pytest

from spacy_geo.batch import Job, run_job
from spacy_geo.readers.record import Columns
from spacy_geo.writers.result import Result


def ids(text):
    return [json.loads(line)["id"] for line in text.splitlines()]


@pytest.mark.slow
def test_workers_keep_the_order_and_a_killed_one_costs_nothing(bench, unbroken, monkeypatch):
    bench.write_input({10: "WAIT"})
    expected = unbroken()
    Path("gate").touch()
    monkeypatch.setenv("OMP_NUM_THREADS", "7")
    run = bench.start("places", "in.jsonl", "-o", "out.jsonl", "--workers", 2)
    first = bench.waiting_process()
    bench.wait_for(lambda: "1280 " in Path("log").read_text())  # the other worker is far ahead
    os.kill(first, signal.SIGKILL)
    Path("gate").unlink()
    assert (run.wait(120), Path("out.jsonl").read_bytes()) == (0, expected)
    _, processes, threads = map(set, zip(*bench.take_log(), strict=True))
    assert threads == {"1"} and len(processes - {str(run.pid)}) == 2


@pytest.mark.slow
def test_a_document_that_fails_or_kills_its_worker_is_named(bench, cli):
    Path("in").mkdir()
    for name, text in zip("abcde", ["Peru", "RAISE", "Chile", "DIE", "Mali"], strict=True):
        Path("in", f"{name}.txt").write_text(text)
    code, out, err = cli("places", "in", "--workers", 1)
    assert (code, ids(out)) == (1, ["in/a.txt", "in/c.txt", "in/e.txt"])
    assert "error: in/b.txt: KeyError" in err and "error: in/d.txt: it killed its worker" in err


@pytest.mark.slow
def test_a_wrong_setting_stops_the_workers_with_one_message(bench, cli):
    bench.write_input()
    code, _, err = cli("places", "in.jsonl", "-o", "out.csv", "--gazetteer", "none", "--workers", 2)
    assert (code, err.count("error: ")) == (1, 1) and "gazetteer build" in err
    assert not list(bench.folder.glob("*out*"))


def test_a_small_input_starts_no_worker_and_survives_an_exception(bench, cli):
    Path("in.jsonl").write_text('{"id": 1, "text": "RAISE"}\n{"id": 2, "text": "Peru"}')
    code, out, err = cli("places", "in.jsonl")
    assert (code, ids(out)) == (1, [2]) and "error: 1: KeyError" in err
    assert {process for _, process, _ in bench.take_log()} == {str(os.getpid())}


def list_groups(nlp, records):
    groups = groupby(records, lambda record: record.group)
    return [Result(name, {"place": None, "ids": [r.id for r in group]}) for name, group in groups]


def test_a_group_is_whole_wherever_its_records_lie(tmp_path):
    rows = (json.dumps({"id": i, "text": "hi", "user": "cab"[i % 3]}) for i in range(900))
    (tmp_path / "in.jsonl").write_text("\n".join(rows))
    job = Job(tmp_path / "in.jsonl", answer=list_groups, columns=Columns(group="user"))
    assert run_job(job, tmp_path / "out.jsonl", workers=0).results == 3
    assert [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()] == [
        {"id": name, "place": None, "ids": list(range(i, 900, 3))} for i, name in enumerate("cab")
    ]
