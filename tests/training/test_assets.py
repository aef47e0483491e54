import json
import zipfile

from spacy_geo.training.assets import check_corpora, digest


def test_downloads_are_unpacked_and_a_changed_or_missing_corpus_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "repo.zip", "w") as archive:
        archive.writestr("repo-abc/docs/a.txt", "one")
        archive.writestr("repo-abc/other/b.txt", "two")
    manifest, data = tmp_path / "corpora.json", tmp_path / "data"
    entry = {"source": "Fetch it.", "download": "repo.zip", "member": "docs"}
    manifest.write_text(json.dumps({"x/docs": entry}))
    assert list(check_corpora(data, manifest, tmp_path)) == []
    assert [path.name for path in (data / "x/docs").iterdir()] == ["a.txt"]
    entry["sha256"] = digest(data / "x/docs")
    manifest.write_text(json.dumps({"x/docs": entry, "posts": {"source": "Ask for them."}}))
    (data / "x/docs/a.txt").write_text("changed")
    changed, missing = check_corpora(data, manifest, tmp_path)
    assert "differs" in changed and "Ask for them." in missing
