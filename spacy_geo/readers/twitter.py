"""Twitter's JSON (API v1.1 and v2, and the W-NUT 2016 files) as flat posts."""

from collections.abc import Mapping
from typing import Any

Object = dict[str, Any]
_TWEET_KEYS = {"id_str", "full_text", "author_id", "tweet_id", "hashed_tweet_id", "hashed_user_id"}
_STREAM_NOTICES = {"delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "warning"}
_STREAM_NOTICES |= {"disconnect", "meta"}
_FIELDS = {  # where each may stand; GeoJSON puts the longitude first
    "id": ("id_str", "id", "tweet_id", "hashed_tweet_id"),
    "text": ("note_tweet.text", "extended_tweet.full_text", "full_text", "text"),
    "author": ("user.id_str", "user.id", "author_id", "user_id", "hashed_user_id", "author"),
    "profile_location": ("profile_location", "user.location", "author.location", "user_location"),
    "lat": ("lat", "tweet_latitude", "coordinates.coordinates.1", "geo.coordinates.coordinates.1"),
    "lon": ("lon", "tweet_longitude", "coordinates.coordinates.0", "geo.coordinates.coordinates.0"),
    "city": ("city", "tweet_city"),
}


def flatten_posts(value: Object) -> list[Any]:
    """The posts in a JSON object, each with those of `_FIELDS` that it states added to its keys.

    A page of results gives many, and a stream's notice none. W-NUT's labels give one with no
    `text`. Any other object comes back alone and unchanged.
    """
    if "text" not in value:
        if isinstance(statuses := value.get("statuses"), list):
            return list(map(_flatten, statuses))
        if _is_v2_page(value):
            return _flatten_page(value)
        if len(value) == 1 and value.keys() <= _STREAM_NOTICES:
            return []
    return [_flatten(value) if is_tweet(value) else value]


def is_tweet(value: Object) -> bool:
    return not _TWEET_KEYS.isdisjoint(value) or isinstance(value.get("user"), dict)


def lookup(value: Any, path: str) -> Any:
    """The value at a path such as `user.location`, or None."""
    for key in path.split("."):
        if isinstance(value, Mapping):
            value = value.get(key)
        elif isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            return None
    return value


def _is_v2_page(value: Object) -> bool:
    tweet = lookup(value, "data.0") or value.get("data")
    return isinstance(tweet, dict) and {"id", "text"} <= tweet.keys()


def _flatten_page(page: Object) -> list[Any]:
    """Version 2 lists the authors apart from their posts."""
    users = lookup(page, "includes.users")
    by_id = {str(lookup(user, "id")): user for user in (users if isinstance(users, list) else ())}
    tweets = page["data"] if isinstance(page["data"], list) else [page["data"]]
    return [
        _flatten({"user": by_id.get(str(t.get("author_id"))), **t} if isinstance(t, dict) else t)
        for t in tweets
    ]


def _flatten(tweet: Any) -> Any:
    if not isinstance(tweet, dict):
        return tweet
    post = dict(tweet)
    for field, paths in _FIELDS.items():
        for path in paths:
            if path.partition(".")[0] in tweet and (found := lookup(tweet, path)) is not None:
                post[field] = found
                break
    return post
