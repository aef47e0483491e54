import json

import pytest

JATS = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "JATS-archivearticle1.dtd">
<article><front><journal-meta><publisher-loc>Basel</publisher-loc></journal-meta><article-meta>
<article-id pub-id-type="pmc">77</article-id><article-id pub-id-type="pmid">5</article-id>
<article-id pub-id-type="doi">10.1/x</article-id>
<title-group><article-title>Ticks of <italic>Per</italic>&uacute;</article-title></title-group>
<contrib-group><aff><label>1</label>A University, <city>Oslo</city><country>Norway</country></aff>
</contrib-group><abstract><p>Short.</p></abstract></article-meta></front>
<body><sec><label>2.</label><title>Methods</title><sec><title>Sites</title>
<p>Seen in Cusco.<sup><xref ref-type="bibr">1</xref>,<xref ref-type="bibr">2</xref></sup> Then
in Puno<xref ref-type="bibr">3</xref> [<xref ref-type="bibr">4</xref>].<!-- Paris -->
<table-wrap><label>Table 1.</label><caption><p>Ticks.</p></caption><table>
<thead><tr><th colspan="2">Place</th><th>Id</th></tr></thead>
<tbody><tr><td rowspan="2">Loreto<sup>a</sup></td><td>Iquitos</td><td>T1</td></tr>
<tr><td>Nauta<break/>town</td><td>T2</td></tr></tbody></table>
<table-wrap-foot><fn><p>A region.</p></fn></table-wrap-foot></table-wrap></p>
<list><list-item><p>Lima</p></list-item><list-item><p>Ica</p></list-item></list>
</sec></sec></body>
<back><ref-list><ref><element-citation><source>Mites</source><publisher-loc>Leiden</publisher-loc>
</element-citation></ref></ref-list></back>
<floats-group><fig><label>Figure 1</label><caption><p>A map.</p></caption></fig></floats-group>
<sub-article><body><p>A review from Ghent.</p></body></sub-article></article>"""
PUBMED = """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>5</PMID><Article>
<ArticleTitle>Ticks of <i>Peru</i></ArticleTitle>
<Abstract><AbstractText>Seen in Cusco and Puno.</AbstractText></Abstract>
<AuthorList><Author><AffiliationInfo><Affiliation>Oslo, Norway</Affiliation></AffiliationInfo>
</Author></AuthorList></Article></MedlineCitation><PubmedData><ReferenceList><Reference>
<ArticleIdList><ArticleId IdType="pmc">PMC1</ArticleId></ArticleIdList></Reference></ReferenceList>
<ArticleIdList><ArticleId IdType="doi">10.1/x</ArticleId><ArticleId IdType="pmc">PMC77</ArticleId>
</ArticleIdList></PubmedData></PubmedArticle></PubmedArticleSet>"""
MEDLINE = """
PMID- 5
TI  - Ticks of Peru
AB  - Seen in Cusco
      and Puno.
AD  - Oslo, Norway
PMC - PMC77
AID - S1 [pii]
AID - 10.1/x [doi]
"""
RIS = """TY  - JOUR
T1  - Ticks of Peru
AB  - Seen in Cusco

and Puno.
AD  - Oslo, Norway
DO  - https://doi.org/10.1/x
AN  - 5
DB  - PubMed
C2  - PMC77
ER  -
"""
IDS = {"pmid": "5", "pmcid": "PMC77", "doi": "10.1/x"}
PASSAGES = [
    ({"type": "title", **{f"article-id_{key}": IDS[key] for key in IDS}}, "Ticks of Peru"),
    ({"type": "abstract"}, "Seen in Cusco and Puno."),
    ({"section_type": "REF"}, "Oslo, Norway"),
]
BIOC_JSON = {
    "documents": [
        {"id": "5", "infons": {}, "passages": [{"infons": i, "text": t} for i, t in PASSAGES]}
    ]
}
BIOC_XML = "<collection><document><id>5</id>{}</document></collection>".format(
    "".join(
        "<passage>{}<text>{}</text><annotation><text>Lima</text></annotation></passage>".format(
            "".join(f'<infon key="{key}">{value}</infon>' for key, value in infons.items()), text
        )
        for infons, text in PASSAGES
    )
)


def test_jats_gives_blocks_in_sections_with_markers_set_apart(read, sections):
    (record,), problems = read("a.nxml", JATS)
    assert (record.id, record.ids, record.source, problems) == ("PMC77", IDS, "a.nxml", [])
    assert sections(record) == [
        ("Title", "Ticks of Perú"),
        ("Abstract", "Short."),
        ("Methods", "Methods"),
        ("Methods > Sites", "Sites\n\nSeen in Cusco. Then in Puno 3 [4]."),
        (
            "Methods > Sites > Table 1",
            "Table 1. Ticks.\n\nPlace | Id\nLoreto a | Iquitos | T1\nNauta town | T2\n\nA region.",
        ),
        ("Methods > Sites", "Lima\n\nIca"),
        ("Figure 1", "Figure 1 A map."),
    ]
    assert record.text == "\n\n".join(text for _, text in sections(record))
    assert record.sections[4].rows == (
        ("Place", "Place", "Id"),
        ("Loreto a", "Iquitos", "T1"),
        ("Loreto a", "Nauta town", "T2"),
    )


def test_jats_keeps_affiliations_and_references_if_asked(read, sections):
    found = dict(sections(read("a.xml", JATS, references=True)[0][0]))
    assert found["Affiliations"] == "1 A University, Oslo Norway"
    assert found["References"] == "Mites Leiden"


def test_articles_before_a_break_in_the_xml_are_kept(read):
    article = '<article xmlns="urn:jats"><body><p>Peru</p></body></article>'
    records, (problem,) = read("a.xml", f"<set>{article}{article}<article><p></set>")
    assert [(r.id, r.text) for r in records] == [("a.xml", "Peru"), ("a.xml:2", "Peru")]
    assert problem.startswith("error: a.xml: broken XML")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.xml", PUBMED),
        ("a.nbib", MEDLINE),
        ("a.txt", "\ufeff" + MEDLINE.replace("\n", "\r\n")),
        ("a.ris", RIS),
        ("a.ris", RIS.replace("  - ", "\xa0– ")),
        ("a.txt", "\ufeff" + RIS.replace("\n", "\r\n")),
        ("a.xml", BIOC_XML),
        ("a.json", json.dumps(BIOC_JSON, indent=2)),
        ("a.xml", json.dumps([BIOC_JSON])),
    ],
    ids=range(9),
)
def test_every_citation_format_gives_the_same_record(read, sections, name, data):
    (record,), problems = read(name, data)
    assert (record.id, record.ids, problems) == ("5", IDS, [])
    assert sections(record) == [("Title", "Ticks of Peru"), ("Abstract", "Seen in Cusco and Puno.")]
    (record,), _ = read(name, references=True, id="DOI", keep=["pmcid"])
    assert (record.id, record.kept) == ("10.1/x", {"pmcid": "PMC77"})
    assert record.text.endswith("\n\nOslo, Norway")


@pytest.mark.parametrize(("name", "good"), [("a.nbib", MEDLINE), ("a.ris", RIS)], ids=range(2))
def test_a_bad_citation_costs_no_other(read, name, good):
    bad = good.replace("Peru", "Perú").encode("latin-1")
    records, (problem,) = read(name, good.encode() + bad + good.encode())
    assert len(records) == 2 and f"{name}, line 1" in problem and "not UTF-8" in problem


def test_a_bioc_table_has_rows(read):
    passage = '<infon key="type">table</infon><text>Id\tSite\t \tT1\tLima\t \t</text>'
    (record,), _ = read("a.xml", f"<document><passage>{passage}</passage></document>")
    assert record.text == "Id | Site\nT1 | Lima"
    assert record.sections[0].rows == (("Id", "Site"), ("T1", "Lima"))


def test_ris_that_is_cut_short_says_so(read):
    records, (problem,) = read("a.ris", RIS + RIS[:40])
    assert len(records) == 1 and "cut short" in problem


def test_pdf_leaves_out_affiliations_and_references_but_not_later_tables(read, pdf, sections):
    front = "Rabies at Two\nHospitals in Tete, Mozambique\nA. Writer1, B. Writer2\n"
    address = "1 Department of Zoology, A University,\nOslo, Norway\n"
    body = (
        "Abstract\nDogs were seen in Mozam-\nbique. doi:10.1/x.\n2. Materials and Methods\nSwabs."
    )
    back = "REFERENCES\n1. Writer A. Dogs of Ghana. 2001;3:4.\nTable 1. Dogs\nD1 Tete"
    (record,), problems = read("a.pdf", pdf(front + address + body, back))
    assert (record.id, record.ids, problems) == ("a.pdf", {"doi": "10.1/x"}, [])
    assert sections(record) == [
        ("", front.strip()),
        ("Abstract", "Abstract\nDogs were seen in Mozam-\nbique. doi:10.1/x."),
        ("Methods", "2. Materials and Methods\nSwabs."),
        ("Table", "Table 1. Dogs\nD1 Tete"),
    ]
    (record,), _ = read("a.pdf", references=True)
    assert "Oslo" in record.text and "Ghana" in record.text


def test_prose_after_a_pdfs_references_is_kept(read, pdf):
    prose = "\n".join(["the next letter tells of the dogs that were seen in Tete"] * 9)
    (record,), _ = read("a.pdf", pdf(f"References\n1. Writer A. Dogs of Ghana.\n{prose}"))
    assert record.text == prose


def test_scanned_pages_are_named(read, pdf):
    records, (problem,) = read("scan.pdf", pdf(None, None))
    assert not records and problem.startswith("error: scan.pdf") and "OCR" in problem
    (record,), (problem,) = read("part.pdf", pdf("Peru", None))
    assert record.text == "Peru" and problem.startswith("note") and "page 2" in problem


@pytest.mark.parametrize("suffix", ["pdf", "xml", "xlsx", "ris", "nbib", "json", "zip", "tar.gz"])
@pytest.mark.parametrize("data", [b"", b"this is something else"])
def test_a_file_that_is_not_what_it_says_is_named(read, suffix, data):
    records, (problem,) = read(f"a.{suffix}", data)
    assert not records and problem.startswith(f"error: a.{suffix}: ")
