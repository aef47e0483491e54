"""Each layout of table, in each format that can hold it."""

import pytest

KENYA = ["Malindi/Kilifi County", "Malindi/Kilifi County", "Naivasha/Nakuru County"]
BRAZIL = ["Santarém/Pará", "Cascavel/Paraná", "Cascavel/Ceará"]

# Each has the records' location, the table, and the places of accessions 1, 2, 3 and so on.
LAYOUTS = {
    "place after id": (
        "Kenya",
        """Accession | Host | Year | Location
        MN000001 | Goat | 2007 | Malindi
        MN000002 | Camel | 2007 | Malindi
        MN000003 | Bos taurus | 2008 | Naivasha""",
        KENYA,
    ),
    "place before id": (
        "Kenya",
        """Origin | Isolate | Reference | GenBank no.
        Malindi | K-11 | Kitui et al. 2009 | MN000001
        Malindi | K-12 | This study | MN000002
        Naivasha | K-13 | This study | MN000003""",
        KENYA,
    ),
    "town with its state": (
        "Brazil",
        """Strain | Municipality/State | Accession
        BeH1 | Santarem, PA | MN000001
        BeH2 | Cascavel (PR) | MN000002
        BeH3 | Cascavel/Ceará | MN000003""",
        BRAZIL,
    ),
    "state and town in two columns": (
        "Brazil",
        """State | Accession | Host | Town
        Pará | MN000001 | Dog | Santarém
        Paraná | MN000002 | Dog | Cascavel
        Ceará | MN000003 | Cat | Cascavel""",
        BRAZIL,
    ),
    "place written once": (
        "Kenya",
        """Site | Isolate | Host | Accession
        Malindi | K-11 | Goat | MN000001
        | K-12 | Goat | MN000002
        Naivasha | K-13 | Sheep | MN000003
        | K-14 | Sheep | MN000004""",
        [*KENYA, KENYA[2]],
    ),
    "state written once": (
        "Brazil",
        """State | Town | Accession
        Pará | Belém | MN000004
        | Santarém | MN000001
        Paraná | Londrina | MN000005
        | Cascavel | MN000002
        Ceará | Sobral | MN000006
        | Cascavel | MN000003""",
        BRAZIL,
    ),
    "rows under headings": (
        "Kenya",
        """Isolate | Host | Accession
        Malindi
        K-11 | Goat | MN000001
        K-12 | Goat | MN000002
        Naivasha
        K-13 | Sheep | MN000003""",
        KENYA,
    ),
    "towns under states": (
        "Brazil",
        """Town | Year | Accession
        Pará State
        Santarém | 2010 | MN000001
        Paraná State
        Cascavel | 2010 | MN000002
        Ceará State
        Cascavel | 2011 | MN000003""",
        BRAZIL,
    ),
    "ranges": (
        "Kenya",
        """Locality | No. of samples | Accession nos.
        Malindi | 2 | MN000001–MN000002
        Naivasha | 7 | MN000003-09""",
        KENYA,
    ),
    "several segments": (
        "Kenya",
        """Isolate | S | M | Town
        K-11 | MN000001 | MN000002 | Malindi
        K-13 | MN000003 | MN000004 | Naivasha""",
        KENYA,
    ),
    "two blocks side by side": (
        "Kenya",
        """Accession | Site | Accession | Site
        MN000001 | Malindi | MN000003 | Naivasha
        MN000002 | Malindi | MN000004 | Garissa""",
        KENYA,
    ),
    "a village that we lack, and a blank": (
        "Kenya",
        """Accession | Host | Village
        MN000001 | Goat | Malindi
        MN000002 | Goat | Zzyqwato
        MN000003 | Goat | Unknown
        MN000004 | Goat | Naivasha""",
        [KENYA[0], "Kenya", "Kenya", KENYA[2]],
    ),
    "another country": (
        "Australia",
        """Accession | Location
        MN000001 | Cairns, Queensland
        MN000002 | Victoria, Canada
        MN000003 | Newcastle, UK""",
        ["Cairns/Queensland", "Australia", "Australia"],
    ),
}
FORMATS = {
    "jats": lambda articles, table: articles.jats(table),
    "csv": lambda articles, table: articles.text(
        "\n".join(
            ",".join(f'"{cell.strip()}"' for cell in line.split("|")) for line in table.splitlines()
        ),
        "31000001_S1.csv",
    ),
    "xlsx": lambda articles, table: articles.xlsx(f"Table S1. Samples\n\n{table}", "31000001.xlsx"),
    "pdf": lambda articles, table: articles.pdf(f"Table 1. Samples\n{table}"),
    "text": lambda articles, table: articles.text(
        "The samples are listed in the table.\nTable 1. Samples\n"
        + "\n".join(" ".join(line.replace("|", " ").split()) for line in table.splitlines())
    ),
}


@pytest.mark.parametrize("write", FORMATS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(articles, layout, write):
    location, table, expected = LAYOUTS[layout]
    FORMATS[write](articles, table)
    assert articles.places(location, *range(1, len(expected) + 1)) == expected


@pytest.mark.parametrize("layout", ["place after id", "place before id", "place written once"])
def test_a_cell_on_each_line(articles, layout):
    location, table, expected = LAYOUTS[layout]
    cells = [cell.strip() for line in table.splitlines() for cell in line.split("|")]
    articles.text("Table 1. Samples\n" + "\n".join(filter(None, cells)))
    assert articles.places(location, *range(1, len(expected) + 1)) == expected


@pytest.mark.parametrize("write", ["jats", "pdf", "text", "csv"])
@pytest.mark.parametrize("state", ["Texas", "Indiana"])
def test_bare_counties_lie_in_the_state_that_the_text_names(articles, write, state):
    table = """Accession | Host | County
        MN000001 | Blue jay | Montgomery
        MN000002 | Culex pool | Jefferson
        MN000003 | Horse | Orange"""
    text = f"We tested dead birds and mosquitoes from three counties of {state} in the summer."
    if write == "pdf":
        articles.pdf(f"{text}\n{table}")
    elif write == "text":
        articles.text(f"{text}\n{table.replace('|', '')}")
    else:
        articles.jats(*[table][write == "csv" :], methods=text)
    if write == "csv":
        articles.text(table.replace("|", ","), "PMC7000001/supplement.csv")
    expected = [f"{county} County/{state}" for county in ("Montgomery", "Jefferson", "Orange")]
    assert articles.places("USA", 1, 2, 3) == expected


def test_a_bare_county_lies_in_the_state_that_the_record_names(articles):
    articles.jats("Accession | County\nMN000001 | Orange", methods="Birds came from California.")
    assert articles.places("USA: Vermont", 1) == ["Orange County/Vermont"]


def test_cells_that_span_rows_and_columns(articles):
    articles.jats(
        """Isolate^2 | Place of capture>2 | Accession^2
        State | Town
        B1 | Pará | Santarém | MN000001
        B2 | Paraná^2 | Cascavel^2 | MN000002
        B3 | MN000003"""
    )
    assert articles.places("Brazil", 1, 2, 3) == [*BRAZIL[:2], BRAZIL[1]]


def test_merged_cells_and_numbered_samples_in_a_workbook(articles):
    table = "Sample ID | Age | Town\n101 | 103 | Malindi\n102 | 4 |\n103 | 101 | Naivasha"
    articles.xlsx(table, "pmid31000001_supplement.xlsx", merged=["C2:C3"])
    assert articles.places("Kenya", "101", "102", "103") == KENYA


def test_wordy_rows_under_a_header_with_digits(articles):
    articles.jats(
        """Sample | Virus | Host | Sex | Tissue | ORF1 | ORF2 | Location
        7 | Rabies virus | Dog | Male | Brain | yes | no | Malindi, Kilifi County
        8 | Rabies virus | Dog | Male | Brain | no | yes | Naivasha, Nakuru County"""
    )
    assert articles.places("Kenya", "7", "8") == KENYA[1:]


def test_a_table_on_its_side(articles):
    articles.jats(
        """Isolate | K-11 | K-12 | K-13
        Year | 2007 | 2007 | 2008
        Location | Malindi | Malindi | Naivasha"""
    )
    assert articles.places("Kenya", "K11", "K 12", "k-13") == KENYA


def test_a_column_of_places_with_an_odd_heading(articles):
    articles.jats("No. | Source\nMN000001 | Malindi\nMN000002 | Malindi\nMN000003 | Naivasha")
    assert articles.places("Kenya", 1, 2, 3) == KENYA


def test_a_second_table_has_the_places(articles):
    articles.jats(
        "Isolate | Accession\nK-11 | MN000001\nK-13 | MN000003",
        "Isolate | Host | Town\nK-11 | Goat | Malindi\nK-13 | Goat | Naivasha",
    )
    assert articles.places("Kenya", 1, 3) == KENYA[1:]


def test_the_caption_has_the_place(articles):
    table = "Isolate | Accession\nK-11 | MN000001"
    articles.jats(table, caption="Viruses isolated from goats in Naivasha, Kenya, in 2007.")
    assert articles.places("Kenya", 1) == KENYA[2:]


def test_coordinates_in_a_table(articles):
    articles.jats(
        """Accession | Site | Latitude | Longitude
        MN000001 | Farm A | 0°43′S | 36°26′E
        MN000002 | Malindi | 48.85 | 2.35"""
    )
    near, far = articles.locate("Kenya", 1, 2)
    assert (near["place_name"], near["place_lat"]) == ("Naivasha", pytest.approx(-0.7167, abs=1e-3))
    assert (far["place_name"], far["place_lat"]) == ("Malindi", pytest.approx(-3.2, abs=0.1))


def test_the_closest_match_is_another_sample(articles):
    articles.jats("Isolate | Town | Closest match\nK-11 | Malindi | MN000002")
    assert articles.places("Kenya", "K-11", 2) == [KENYA[0], "Kenya"]


@pytest.mark.parametrize(
    "rows",
    [
        "K-11 2007 Goat Malindi, Kilifi\nMN000001\nK-13 2008 Goat Naivasha MN000003",
        "MN000003 2008 Goat Naivasha\nMN000001 2007 Goat\nMalindi, Kilifi",
    ],
)
def test_a_row_that_wraps(articles, rows):
    articles.text(f"Isolate Year Host Location Accession\n{rows}\n")
    assert articles.places("Kenya", 1, 3) == KENYA[1:]


def test_the_tips_of_a_tree(articles):
    articles.text(
        "99\n12KFm Kilifi (Malindi)31NKn Nakuru (Naivasha)\n14KFm\n87\n7KFmKilifi (Malindi)"
    )
    assert articles.places("Kenya", "7KFm", "31NKn", "14KFm") == [*KENYA[1:], "Kenya"]


def test_a_name_inside_a_longer_one_is_not_that_name(articles):
    articles.jats(
        "Isolate | Town\nK-11-2 | Garissa\nK-112 | Garissa\nXK-11 | Garissa\nK-11 | Malindi"
    )
    assert articles.places("Kenya", "K-11", "K-1") == [KENYA[0], "Kenya"]
