import io
import json

import pytest

from spacy_geo.readers.jsonl import read_objects

POINT = {"type": "Point", "coordinates": [-77.0, -12.0]}
USER = {"id": 9, "id_str": "9", "location": "Lima"}
V1 = {
    "id": 1,
    "id_str": "1",
    "text": "ho…",
    "extended_tweet": {"full_text": "hola"},
    "user": USER,
    "coordinates": POINT,
    "geo": {"type": "Point", "coordinates": [-12.0, -77.0]},
}
V2 = {"id": "1", "text": "hola", "author_id": "9", "geo": {"coordinates": POINT}}
INCLUDES = {"users": [{"id": "8", "location": "Oslo"}, {"id": "9", "location": "Lima"}]}


def lines(*objects):
    return "".join(json.dumps(value) + "\n" for value in objects)


@pytest.mark.parametrize(
    "data",
    [
        lines({"limit": {"track": 4}}, V1, {"delete": {}}),
        json.dumps([V1], indent=1),
        json.dumps({"statuses": [V1], "search_metadata": {}}),
        json.dumps({"data": [V2], "includes": INCLUDES}, indent=2),
        lines({"data": V2, "includes": INCLUDES}, {"meta": {"result_count": 0}}),
        lines({**V2, "author": {"id": "9", "location": "Lima"}}),
    ],
    ids=["stream", "list", "search", "v2 page", "v2 stream", "twarc"],
)
def test_every_shape_of_tweet_gives_the_same_post(read, data):
    (record,), problems = read("a.json", data, group="author", keep=["lat", "lon"])
    assert (record.id, record.text, record.profile, record.group) == ("1", "hola", "Lima", "9")
    assert (record.kept, problems) == ({"lat": -12.0, "lon": -77.0}, [])


def test_wnut_texts_and_labels_share_an_id(read):
    text = {
        "hashed_tweet_id": "ab",
        "hashed_user_id": "cd",
        "text": "hola",
        "user": {"location": "Lima"},
    }
    (record,), _ = read("test.tweet.json", lines(text), group="author")
    assert (record.id, record.group, record.profile) == ("ab", "cd", "Lima")
    (record,), _ = read("validation.tweet.json.TweetOut", lines({"tweet_id": "7", "text": "hola"}))
    label = {
        "tweet_id": "7",
        "tweet_city": "lima-15-pe",
        "tweet_latitude": "-12",
        "tweet_longitude": "-77",
    }
    ((_, post),) = read_objects(io.BytesIO(lines(label).encode()), "labels")
    assert [post[key] for key in ("id", "city", "lat", "lon")] == [
        record.id,
        "lima-15-pe",
        "-12",
        "-77",
    ]


def test_other_objects_have_a_profile_only_if_asked(read):
    data = lines(
        {"text": "hola", "profile_location": "Lima", "by": {"town": "Ica"}}, {"text": "hi"}
    )
    assert read("a.jsonl", data)[0][0].profile is None
    records, problems = read("a.jsonl", profile="by.town")
    assert ([record.profile for record in records], problems) == (["Ica", None], [])
    assert read("a.jsonl", group="autor")[1] == [
        "error: a.jsonl: no record has 'autor', which --by names"
    ]


def test_a_list_saved_as_json_lines_is_read(read):
    records, problems = read("a.jsonl", json.dumps([{"text": "Lima"}, 5], indent=1))
    assert [record.id for record in records] == ["a.jsonl:#1"] and "item 2" in problems[0]


def test_a_broken_first_line_costs_no_other(read):
    records, (problem,) = read("a.json", '{"id": 0, "te\n' + lines(V1, V1))
    assert len(records) == 2 and "a.json, line 1" in problem
