import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from spacy_geo.readers import files, jsonl, xml
from spacy_geo.readers.record import MAX_CHARACTERS


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


def article(body, doctype=""):
    return f"{doctype}<article><body><p>{body}</p></body></article>"


@pytest.mark.parametrize(("name", "pack"), [("a.zip", zipped), ("a.TGZ", tarred)])
def test_archives_give_their_members_in_order(read, pdf, xlsx, tmp_path, name, pack):
    members = {
        "../z.txt": b"Lima",
        "b/._z.txt": b"\xff",
        "bad.pdf": b"no",
        "c.pdf.gz": gzip.compress(pdf("Ica")),
        "figure.png": b"",
        "map.xml": b"<news><article><text>Oslo</text></article></news>",
        "settings.json": b'{"dpi": 300}',
        "d.zip": zipped({"e.xlsx": xlsx({"A": [["text"], ["Puno"]]})}),
        "f.csv.xz": lzma.compress(b"text\nTacna"),
    }
    records, (error, note) = read(name, pack(members))
    assert [record.text for record in records] == ["Lima", "Ica", "Puno", "Tacna"]
    assert records[2].source == f"{name}/d.zip/e.xlsx"
    assert error.startswith(f"error: {name}/bad.pdf") and note.startswith(
        f"note: {name}: skipped 4"
    )
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_folder_is_read_by_name_and_once(read, tmp_path):
    for name in ("in/b.txt", "in/a/c.txt", "in/.git/d.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("Lima")
    (tmp_path / "in/a/up").symlink_to(tmp_path / "in")
    records, problems = read("in")
    assert ([record.id for record in records], problems) == (["in/a/c.txt", "in/b.txt"], [])


def test_records_before_the_end_of_a_cut_download_are_kept(read):
    data = gzip.compress(b"".join(b'{"text": "%d"}\n' % i for i in range(1000)))
    records, (problem,) = read("a.jsonl.gz", data[:-200])
    assert 700 < len(records) < 1000 and problem.startswith("error: a.jsonl.gz")


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.zip", zipped),
        ("a.tar.gz", tarred),
        ("a.zip", lambda members: zipped({"b.tgz": tarred(members)})),
    ],
)
def test_an_archive_that_unpacks_too_far_is_refused_once(read, monkeypatch, name, pack):
    monkeypatch.setattr(files, "MAX_SLACK_BYTES", 0)
    records, (problem,) = read(name, pack({f"{i}.txt": bytes(3_000_000) for i in range(3)}))
    assert len(records) < 3 and problem.startswith(
        f"error: {name}: it unpacks to more than the limit"
    )


def test_archives_nest_only_so_deep(read):
    data = zipped({"a.txt": b"Lima"})
    for _ in range(files.MAX_ARCHIVE_DEPTH):
        data = zipped({"a.zip": data})
    records, (problem,) = read("a.zip", data)
    assert not records and "limit of 3" in problem


def test_xml_is_read_up_to_its_depth_and_refused_past_it(read):
    def nested(depth):
        return f"<article><body>{'<sec>' * depth}<p>Lima</p>{'</sec>' * depth}</body></article>"

    assert read("a.xml", nested(xml.MAX_DEPTH - 3))[0][0].text == "Lima"
    assert read("a.xml", nested(10_000)) == (
        [],
        ["error: a.xml: nested deeper than the limit of 256 elements"],
    )


def test_entities_fetch_nothing(read, tmp_path):
    (tmp_path / "other.txt").write_text("Oslo")
    (tmp_path / "other.dtd").write_text('<!ENTITY b "Bergen">')
    doctype = f"""<!DOCTYPE article SYSTEM "{tmp_path}/other.dtd" [
        <!ENTITY a SYSTEM "{tmp_path}/other.txt"><!ENTITY c "Cusco">
        <!ENTITY % more SYSTEM "{tmp_path}/other.dtd">%more;]>"""
    (record,), _ = read("a.xml", article("&a; &b; &c; Per&uacute;", doctype))
    assert record.text == "&a; &b; Cusco Perú"


def test_entities_do_not_multiply(read):
    levels = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
    doctype = f'<!DOCTYPE article [<!ENTITY e0 "Lima">{levels}]>'
    records, (problem,) = read("a.xml", article("&e9;", doctype))
    assert not records and "entit" in problem


def test_the_limit_on_tags_is_for_each_article(read, monkeypatch):
    monkeypatch.setattr(xml, "MAX_NODES", 20_000)
    assert len(read("a.xml", f"<set>{article('<b>Lima</b>' * 999) * 30}</set>")[0]) == 30
    assert "limit of 20,000" in read("a.xml", article("<b>Lima</b>" * 30_000))[1][0]


def test_spanning_cells_count_towards_the_limit(read, xlsx):
    table = '<table-wrap><table><tr><td colspan="99999999">a</td></tr></table></table-wrap>'
    assert "limit of 5,000,000 cells" in read("a.xml", article(table))[1][0]
    assert (
        "limit of 5,000,000 cells" in read("a.xlsx", xlsx({"A": [["text"]]}, ["A2:Z999999"]))[1][0]
    )


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.txt", "{0}{0}{0}"),
        ("a.csv", "text\n{0}{0}{0}"),
        ("a.jsonl", '{{"text": "{0}{0}{0}"}}'),
        ("a.nbib", "PMID- 1\nAB  - {0}{0}{0}"),
        ("a.xml", article("{0}</p><p>{0}</p><p>{0}")),
    ],
)
def test_a_document_past_the_limit_is_refused(read, name, form):
    records, (problem,) = read(name, form.format("a" * (MAX_CHARACTERS // 3 + 1)))
    assert not records and name in problem and "limit of 20,000,000 characters" in problem


def test_a_json_line_past_a_limit_costs_no_other(read, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_BYTES", 200_000)
    records, problems = read("a.jsonl", f'{"a" * 500_000}\n{"[" * 100_000}\n{{"text": "Lima"}}')
    assert [record.text for record in records] == ["Lima"]
    assert "line 1: longer than" in problems[0] and "line 2: the JSON is nested" in problems[1]
