"""The model configs that the bundled weights fit, and the settings chosen with them."""

from typing import Any

TOPONYM: dict[str, Any] = {"@architectures": "spacy_geo.OnnxTimbert.v1"}
TOPONYM_THRESHOLD = 0.4
SCREEN_CONTEXT = 6

RANKER: dict[str, Any] = {"@architectures": "spacy_geo.CandidateRanker.v1", "width": 48}

GEOLOCATOR: dict[str, Any] = {
    "@architectures": "spacy_geo.SparseGeolocator.v1",
    "word_width": 64,
    "word_heads": 2,
    "word_depth": 1,
    "char_width": 16,
    "char_heads": 1,
    "char_depth": 1,
    "filter_sizes": [5],
    "filters": 32,
    "word_window": 30,
    "char_window": 140,
    "min_count": 10,
    "rows": 250_000,
    "table_rate": 15.0,
}
