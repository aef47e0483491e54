import pytest

from spacy_geo.genbank.articles.identifiers import Accessions
from spacy_geo.genbank.run import locate_records
from spacy_geo.genbank.samples import Sample

MALINDI, NAIVASHA = "Malindi/Kilifi County", "Naivasha/Nakuru County"
TABLE = "Accession | Town\nMN000001 | Malindi"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("MN000010–MN000012", [10, 11, 12]),
        ("MN000010.1 to MN000012.1", [10, 11, 12]),
        ("MN000010-\nMN000012", [10, 11, 12]),
        ("MN000010-12", [10, 11, 12]),
        ("MN000010–000012", [10, 11, 12]),
        ("MN000010, MN000012", [10, 12]),
        ("MN000010-AB000012", [10]),
        ("MN000010 - 12 pools", [10]),
        ("MN 000010a", [10]),
        ("XMN000010 MN0000101", []),
    ],
)
def test_accessions_and_their_ranges(text, expected):
    accessions = Accessions(Sample(accessions=(f"MN{n:06}.1",)) for n in range(20))
    assert [i for hit in accessions.find(text) for i in hit.samples] == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "Strain KE-11 (MN000001) was isolated in Malindi. KE-13 (MN000003) is from Naivasha.",
        "Strain KE-11 (MN000001) came from a goat in Malindi, and KE-13 (MN000003) from a "
        "sheep near Naivasha.",
        "We sequenced viruses from Malindi (KE-11, MN000001) and Naivasha (KE-13, MN000003).",
        "Isolates KE-11 and KE-13 (MN000001 and MN000003) were collected in Malindi and "
        "Naivasha, respectively.",
        "In Kenya, the viruses from Malindi (KE-11; MN000001–\nMN000002), Garissa (KE-12; "
        "MN000009) and Nai-\nvasha (KE-13; MN000003) were all new to us.",
    ],
)
def test_the_sentence_that_names_a_record(articles, sentence):
    articles.text(sentence)
    assert articles.places("Kenya", 1, 3) == [MALINDI, NAIVASHA]
    assert articles.places("Kenya", "KE-13") == [NAIVASHA]
    (row,) = articles.locate("Kenya", 3)
    assert row["place_source"] == "article_sentence"
    assert row["place_evidence"].startswith("31000001.txt: ")
    assert "MN000003" in row["place_evidence"]


@pytest.mark.parametrize(
    "sentence",
    [
        "MN000001 was most closely related to a virus from Naivasha.",
        "The sequence MN000001 was read at the University of Nairobi.",
        "The sequence MN000001 was made with a kit of Acme Ltd, Nairobi, Kenya.",
        "The references were MN000001 from Uganda and MN000002 from Naivasha.",
        "MN000001 to MN000009 are of viruses from Malindi, Naivasha and Garissa.",
    ],
)
def test_places_in_a_sentence_that_are_not_the_records(articles, sentence):
    articles.text(sentence)
    assert articles.places("Kenya", 1) == ["Kenya"]


@pytest.mark.parametrize("item", ["MN{:06} from {}", "{1} (MN{0:06})"])
def test_a_long_list_is_quoted_around_the_record(articles, item):
    towns = ["Malindi", "Naivasha"] * 40
    articles.text("We had " + ", ".join(item.format(*pair) for pair in enumerate(towns)) + ".")
    rows = articles.locate("Kenya", *range(30, 50))
    assert [row["place_name"] for row in rows] == towns[30:50]
    assert all(row["accession"] in row["place_evidence"] for row in rows)


def test_the_records_own_file_is_no_evidence(articles):
    articles.text("accession,country,Town\nMN000001,Kenya,Malindi\n", "records.csv")
    (row,) = locate_records(articles.folder / "records.csv", articles.folder)
    assert row["place_name"] == "Kenya"


def test_the_sampling_site_scores_under_a_row(articles):
    articles.jats(
        TABLE,
        intro="The virus was isolated from sheep in Naivasha in 1930.",
        methods="Blood was collected from goats in Kilifi County, Kenya, into tubes (Acme, "
        "Nairobi, Kenya). RNA was read in Nairobi.",
    )
    in_row, elsewhere = articles.locate("Kenya", 1, 2)
    assert (in_row["place_name"], in_row["place_source"]) == ("Malindi", "article_table")
    assert in_row["place_evidence"] == "article.nxml: MN000001 | Malindi"
    assert (elsewhere["place_name"], elsewhere["place_source"]) == ("Kilifi County", "article_site")
    assert "Blood was collected" in elsewhere["place_evidence"]
    assert elsewhere["place_score"] < 0.5 < in_row["place_score"]


@pytest.mark.parametrize(
    ("methods", "expected"),
    [
        ("Ticks were collected in Malindi and Mariakani.", "Kilifi County/Kilifi County"),
        ("Ticks were collected in Malindi and Naivasha.", "Kenya"),
        ("Ticks were collected in Kampala, Uganda.", "Kenya"),
        ("Ticks were collected nationwide. Controls were collected in Malindi.", "Kenya"),
    ],
)
def test_several_sites_give_the_area_that_holds_them(articles, methods, expected):
    articles.jats(methods=methods)
    assert articles.places("Kenya", 1) == [expected]


def test_an_article_never_moves_a_record_out_of_its_place(articles):
    articles.jats("Accession | Town\nMN000001 | Malindi\nMN000002 | Kampala, Uganda")
    assert articles.places("Kenya: Nakuru County", 1) == ["Nakuru County/Nakuru County"]
    (row,) = articles.locate("Kenya", 2)
    assert row["place_name"] == "Kenya"
    assert row["place_evidence"].startswith("CONFLICT: the article has")


def test_a_record_with_no_country_takes_the_articles(articles):
    articles.jats("Accession | Origin\nMN000001 | Malindi, Kenya\nMN000002 | Uganda")
    assert articles.places("missing", 1, 2) == [MALINDI, "Uganda"]


@pytest.mark.parametrize(
    ("name", "cites"),
    [
        ("31000001.csv", {"pubmed": "12345678; 31000001"}),
        ("Otieno_2019_PMID31000001_S2.csv", {"PMID": 31000001.0}),
        ("31000001/table_2019.csv", {"paper_url": "https://example.org/pubmed/31000001"}),
        ("pmc7000001.csv", {"pmcid": "PMC7000001"}),
        ("PMC7000001_s1.csv", {"pubmed": "31000001"}),  # by way of the article's own ids
    ],
)
def test_files_are_found_by_their_ids(articles, name, cites):
    articles.jats()
    articles.text("Isolate,Town\nKE-11,Malindi\n", name)
    articles.text("Isolate,Town\nKE-11,Naivasha\n", "32000002.csv")
    (row,) = locate_records([{"isolate": "KE-11", "country": "Kenya", **cites}], articles.folder)
    assert row["place_name"] == "Malindi"


def test_an_accession_finds_an_article_that_the_record_does_not_cite(articles):
    articles.text("We deposited them as MN000001-MN000005.\nIsolate Town\nKE-11 Malindi\n", "a.txt")
    records = [{"accession": a, "isolate": "KE-11", "country": "Kenya"} for a in ("MN000002", "")]
    rows = locate_records(records, articles.folder)
    assert [row["place_name"] for row in rows] == ["Malindi", "Kenya"]


def test_a_broken_article_costs_no_other(articles):
    articles.jats(TABLE)
    articles.text("<article><body>", "32000002.xml")
    records = [
        {"accession": "MN000001", "country": "Kenya", "pubmed": "31000001"},
        {"accession": "MN000002", "country": "Kenya", "pubmed": "32000002"},
    ]
    located = locate_records(records, articles.folder)
    assert [row["place_name"] for row in located] == ["Malindi", "Kenya"]
    assert [problem.where[-12:] for problem in located.summary.problems] == ["32000002.xml"]
    assert located.summary.missing_articles == {"32000002": 1}
