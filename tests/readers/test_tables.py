import csv
import datetime
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_geo.readers.inputs import read_file
from spacy_geo.readers.record import Columns
from spacy_geo.tables import NoHeader, read_rows


def pairs(records):
    return [(record.id, record.text) for record in records]


@pytest.mark.parametrize(
    "data",
    [
        'id,text\n1,"Lima, Peru"\n2,Ica\n',
        "\ufeffID;Text\r\n1;Lima, Peru\r\n2;Ica",
        "text\tid\rLima, Peru\t1\rIca\t2\r",
        'Text,,\nExported today, by hand\n\nid, text\n1, "Lima, Peru"\n,,\nid, text\n2, Ica,\n',
        "sep=|\nid|text\n1|Lima, Peru\n2|Ica\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, data):
    records, problems = read("a.csv", data)
    assert (pairs(records), problems) == ([("1", "Lima, Peru"), ("2", "Ica")], [])


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), max_size=5),
    st.sampled_from(",;\t"),
)
def test_what_csv_writes_comes_back(texts, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    records = read_file(io.BytesIO(file.getvalue().encode()), "a.csv", Columns())
    assert [record.text for record in records] == texts


def test_quotation_marks_in_plain_tsv_are_text(read):
    texts = ['"Lima" is dry', '"Ica is', "hot", 'and dry"', '"never closed', "Puno"]
    records, problems = read("a.tsv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts))
    assert ([record.text for record in records], problems) == (texts, [])


def test_one_column_may_hold_commas(read):
    assert pairs(read("a.csv", "text\nLima, Peru\n")[0]) == [("a.csv:2", "Lima, Peru")]


def test_bad_rows_are_named_and_cost_no_other(read):
    data = b'id,text\n1,Lima, Peru\n2,Per\xfa\n3,"open\n4,Ica\n5,"Puno"\n'
    records, problems = read("a.csv", data)
    assert pairs(records) == [("4", "Ica"), ("5", "Puno")]
    causes = ("line 2: it has more cells", "line 3: not UTF-8", "line 4: a quotation mark")
    assert all(cause in problem for cause, problem in zip(causes, problems, strict=True))


@pytest.mark.parametrize(
    ("data", "columns", "cause"),
    [
        ("id;body\n1;Lima\n", {}, "no column 'text'. It has 'id', 'body'. Choose one with --text-"),
        ("type,body\ntext,Lima\ntext,Ica\n", {}, "It has 'type', 'body'."),
        ("text\nLima\n", {"group": "author"}, "no column 'author'"),
        ("text,text\nLima,Ica\n", {}, "more than one column"),
        ("text\nLima\n".encode("utf-16"), {}, "not UTF-8"),
    ],
)
def test_a_table_that_cannot_be_used_gets_one_message(read, data, columns, cause):
    records, (problem,) = read("a.csv", data, **columns)
    assert not records and problem.startswith("error: a.csv: ") and cause in problem


def test_columns_fill_the_record(read):
    data = "PMID,Full Text,Home,User,Year\n5,hola,Lima ,ana,2020\n6,hi,,,\n"
    (first, second), _ = read(
        "a.csv", data, text="full_text", profile="home", group="user", keep=["year"]
    )
    assert (first.id, first.ids, first.kept) == ("5", {"pmid": "5"}, {"year": "2020"})
    assert (first.profile, first.group, second.profile, second.group) == ("Lima", "ana", None, None)


def test_every_sheet_with_the_column_is_read_as_text(read, xlsx):
    day = datetime.datetime(2020, 3, 1)
    sheets = {
        "A": [["Survey"], [], ["id", "text", "day"], [1.0, "Lima", day], [2, "Ica"]],
        "Notes": [["none"]],
        "B": [["day", "text"], [1.5, "Puno"]],
    }
    records, problems = read("a.xlsx", xlsx(sheets, merge=["C4:C5"]), keep=["day"])
    assert pairs(records) == [("1", "Lima"), ("2", "Ica"), ("a.xlsx[B]:2", "Puno")]
    assert [record.kept["day"] for record in records] == ["2020-03-01", "2020-03-01", "1.5"]
    assert problems == ["note: a.xlsx: skipped the sheet 'Notes': no column 'text'"]


def test_a_whole_table_is_one_record(read, xlsx):
    rows = (("Table S1",), ("Site", "Id"), ("Lima, Peru", "T1"), ("Lima, Peru", "T2"))
    files = {
        "a.xlsx": xlsx({"S1": [*rows[:3], (None, "T2")]}, merge=["A3:A4"]),
        "a.csv": "\n".join(map(";".join, rows)),
    }
    for name, data in files.items():
        (record,), _ = read(name, data, whole_tables=True)
        assert [section.rows for section in record.sections] == [rows]
        assert record.text.endswith("Lima, Peru | T1\nLima, Peru | T2")


def test_rows_of_a_path_keep_their_cells(tmp_path):
    path = tmp_path / "runs.txt.gz"
    path.write_bytes(gzip.compress(b'Run\tGeo_Loc\nR1\t Peru:  5" N\nR2\n'))
    rows = [(row.line, row.cells) for row in read_rows(path, lambda names: "geoloc" in names)]
    assert rows == [(1, ["Run", "Geo_Loc"]), (2, ["R1", ' Peru:  5" N']), (3, ["R2", ""])]
    with pytest.raises(NoHeader, match=r"runs\.txt\.gz.*'Geo_Loc'"):
        list(read_rows(path, lambda names: "country" in names))
