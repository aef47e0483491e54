import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_geo.genbank.locations import read_location
from spacy_geo.genbank.points import read_point
from spacy_geo.genbank.territories import find_territory, read_data
from spacy_geo.geodesy import distance_km


def summarise(row):
    keys = ("place_name", "place_kind", "place_admin1", "place_country")
    return "/".join(row[key] for key in keys if row[key])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Thailand", "Thailand/country/TH"),
        ("Viet Nam", "Vietnam/country/VN"),
        ("USA: Paris, Texas", "Paris/city/Texas/US"),
        ("USA:Texas,Paris", "Paris/city/Texas/US"),
        ("Paris, Texas, USA", "Paris/city/Texas/US"),
        ("usa: paris, tx", "Paris/city/Texas/US"),
        ("USA: Paris TN", "Paris/city/Tennessee/US"),
        ("USA: Texas\\, Paris", "Paris/city/Texas/US"),
        ("USA: ND, Cass Co.", "Cass County/admin2/North Dakota/US"),
        ("USA: San_Luis_Obispo,California", "San Luis Obispo/city/California/US"),
        ("Brazil: Cascavel-CE", "Cascavel/city/Ceará/BR"),
        ("Kenya: goat farm 5 km north of Naivasha", "Naivasha/city/Nakuru County/KE"),
        ("Kenya: Zzyqwato village, Kilifi", "Kilifi County/admin1/Kilifi County/KE"),
        ("USA: Massachusets, Worchester county", "Worcester County/admin2/Massachusetts/US"),
        ("Thailnd: Nakornsithammarat", "Nakhon Si Thammarat/admin1/Nakhon Si Thammarat/TH"),
        ("Thailand: Nan, Muang", "Amphoe Mueang Nan/admin2/Nan/TH"),
        ("Zaire: Kikwit", "Kikwit/city/Kwilu/CD"),
        ("USSR: Samarkand city", "Samarkand/city/Samarqand Region/UZ"),
        ("Czechoslovakia", "Czechoslovakia/region"),
        ("Georgia: Atlanta", "Georgia/country/GE"),
        ("Atlanta, Georgia", "Atlanta/city/Georgia/US"),
        ("USA: Gulf of Mexico", "Gulf of Mexico/feature/US"),
        ("Australia: imported from India", "Australia/country/AU"),
        ("France: Martinique", "Martinique/admin1/Martinique/FR"),
        ("South Africa: Kruger Park", "Kruger National Park/feature/ZA"),
        ("Antarctica: South Shetlands, Deception Island", "Deception Island/feature/AQ"),
        ("Pacific Ocean", "Pacific Ocean/feature"),
        ("missing: lab stock", ""),
        ("Not Collected", ""),
        ("NA", ""),
    ],
)
def test_location_strings(locate, text, expected):
    assert summarise(locate(geo_loc_name=text)) == expected


def test_namesakes_lower_the_score_and_a_point_picks_among_them(locate):
    bare = locate(country="USA: Springfield")
    assert bare["place_score"] < 0.5 < locate(country="USA: Springfield, OR")["place_score"]
    row = locate(country="USA: Springfield", lat_lon="44.05 N 123.02 W")
    assert summarise(row) == "Springfield/city/Oregon/US"


@given(st.text("abcdeilnorst AUSTX,:;/()_-.'é", max_size=40))
def test_no_words_lead_out_of_the_country(atlas, words):
    assert read_location(f"Peru: {words}", atlas).place.entry.country == "PE"


def test_our_tables_agree_with_the_gazetteer(atlas):
    for row in read_data("territories.csv"):
        assert all(find_territory(name, atlas).whole for name in row["names"].split("|"))
    for row in read_data("landmarks.csv"):
        lat, lon = float(row["lat"]), float(row["lon"])
        if own := atlas.nearest_town(lat, lon, [row["country"]]):
            is_remote = "Island" in row["names"] or "Atoll" in row["names"] or lat < -60
            assert is_remote or own[1] < 200 + float(row["radius_km"]), row


def test_an_area_is_centred_on_its_people(locate):
    row = locate(country="USA: Nevada")
    assert distance_km(row["place_lat"], row["place_lon"], 36.17, -115.14) < 200  # Las Vegas
    assert row["place_uncertainty_km"] > 400


def test_a_compass_word_moves_an_areas_point(locate):
    assert locate(country="USA: northern Nevada")["place_lat"] > 39
    assert locate(country="Thailand: southern region")["place_lat"] < 10
    plain = locate(country="USA: Nevada")["place_lat"]
    assert locate(country="USA: Nevada, north of Zzyqwa")["place_lat"] == plain


@pytest.mark.parametrize(
    "text",
    [
        "33.5 S 70.25 W",
        "33.5S, 70.25W",
        "S 33.5° W 70.25°",
        "70.25 W 33.5 S",
        "-33.5, -70.25",
        "−33,5; −70,25",
        "33°30'S 70°15'00\"W",
    ],
)
def test_points(text):
    assert read_point(text)[:2] == (-33.5, -70.25)


@pytest.mark.parametrize("text", ["95 N 10 E", "10 N 10 S", "33,5", "12", "Lyon"])
def test_what_is_no_point(text):
    assert read_point(text) is None


def test_a_point_is_used_and_named(locate):
    row = locate(geo_loc_name="Kenya", lat_lon="0.72 S 36.43 E")
    assert summarise(row) == "Naivasha/city/Nakuru County/KE"
    assert (row["place_lat"], row["place_lon"], row["place_source"]) == (-0.72, 36.43, "lat_lon")
    assert row["place_uncertainty_km"] < 1


def test_a_point_in_another_country_is_flagged_and_not_used(locate):
    row = locate(geo_loc_name="Brazil: Manaus", lat_lon="3.1 S 60.0 E")
    assert (row["place_name"], row["place_source"]) == ("Manaus", "geo_loc_name")
    assert row["place_evidence"].startswith("CONFLICT: lat_lon 3.1 S 60.0 E is outside Brazil")


def test_a_point_far_from_its_town_is_flagged(locate):
    row = locate(geo_loc_name="Brazil: Manaus", lat_lon="22.9 S 43.2 W")
    assert (row["place_lat"], row["place_score"]) == (-22.9, 0.5)
    assert "CONFLICT" in row["place_evidence"] and "km from Manaus" in row["place_evidence"]


@pytest.mark.parametrize(
    ("strain", "country", "expected"),
    [
        ("A/duck/Hunan/1/2013(H5N1)", "China", "Hunan"),
        ("A/duck/Hunan/1/2013", "", "Hunan"),
        ("A/duck/Hunan/1/2013", "Viet Nam", "Vietnam"),
        ("A/duck/Hunan/1/2013", "China: Hubei", "Hubei"),
        ("B/Texas/06/2011", "USA", "Texas"),
        ("A/turkey/Minnesota/833/80", "", "Minnesota"),
        ("A/Canada goose/Ohio/12/2005", "", "Ohio"),
        ("A/Turkey/12/2006", "", "Turkey"),
        ("A/Equine/Johannesburg/86", "", "Johannesburg"),
        ("A/swine/Changsha/4/2011", "China: Hunan", "Changsha"),
        ("SARS-CoV-2/human/USA/WA-UW-12/2020", "", "Washington"),
        ("WNV/crow/Lancaster_CA_USA/2014", "USA", "Lancaster"),
        ("Yunnan92-4", "China", "Yunnan"),
        ("CA-12", "USA", "United States"),
        ("Pasteur", "France", "France"),
        ("RV2014/dog/brain", "", None),
    ],
)
def test_strain_names(locate, strain, country, expected):
    assert locate(strain=strain, country=country)["place_name"] == expected


def test_a_virus_name_in_a_strain_name_is_no_place(locate):
    row = locate(strain="Marburg/12", country="Germany", organism="Marburg marburgvirus")
    assert row["place_name"] == "Germany"
