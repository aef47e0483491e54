import os
import subprocess
import sys

import pytest

from spacy_geo.gazetteer import default


@pytest.mark.slow
def test_processes_that_start_at_once_build_it_once(tmp_path):
    command = [sys.executable, "-m", "spacy_geo", "gazetteer", "search", "Lusaka"]
    env = {**os.environ, default.CACHE_VARIABLE: str(tmp_path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    processes = [subprocess.Popen(command, env=env, **pipes) for _ in range(3)]
    outputs = [process.communicate(timeout=600) for process in processes]
    assert all(b'"ZM"' in out for out, _ in outputs)
    assert sum(b"Building the gazetteer" in err for _, err in outputs) == 1
    assert [p.suffix for p in tmp_path.iterdir() if p.suffix != ".lock"] == [".sqlite"]


def test_a_folder_that_cannot_be_written_names_the_setting(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv(default.CACHE_VARIABLE, str(tmp_path / "file" / "cache"))
    with pytest.raises(OSError, match="Set SPACY_GEO_CACHE"):
        default.open_default()


def test_a_new_version_of_a_source_means_a_new_file(monkeypatch):
    before = default._fingerprint()
    monkeypatch.setattr(default, "version", lambda package: "99")
    assert default._fingerprint.__wrapped__() != before
