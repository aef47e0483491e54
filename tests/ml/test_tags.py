import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_geo.ml.tags import UNKNOWN, WordTags, decode_spans, encode_spans


def test_neighbouring_spans_stay_apart_and_zones_are_unknown():
    words = WordTags(np.arange(0, 10, 2), np.arange(1, 10, 2), None)
    tags = encode_spans(words, [(0, 3), (4, 5)], [(8, 9)])
    assert tags.tolist() == [1, 2, 1, 0, UNKNOWN]
    assert [span[:2] for span in decode_spans(np.eye(3)[tags[:4]], "abcd", 0.5)] == [(0, 2), (2, 3)]


def test_the_threshold_trades_precision_for_recall():
    probs = np.array([[0.7, 0.3, 0.0], [1.0, 0.0, 0.0]])
    assert decode_spans(probs, "ab", 0.4) == []
    assert decode_spans(probs, "ab", 0.2) == [(0, 1, pytest.approx(0.3))]


def test_a_name_established_once_counts_where_its_context_says_little():
    probs = np.array([[0.001, 0.999, 0.0], [0.6, 0.4, 0.0], [0.6, 0.4, 0.0], [0.98, 0.02, 0.0]])
    spans = decode_spans(probs, ["Astrup", "As-\ntrup", "Roche", "Astrup"], 0.5)
    assert [start for start, _, _ in spans] == [0, 1]


@given(
    st.lists(
        st.sampled_from(["Peru", "x" * 90, "1|0|1|0|1", ".", " Then", "\n\n", " "]), max_size=80
    )
)
def test_every_word_piece_is_in_exactly_one_windows_core(nlp, parts):
    pipe = nlp.get_pipe("toponym")
    pipe.require_weights()
    _, encoder, _ = pipe.model.shims[0].start(0)
    text = encoder.encode("".join(parts))
    batches = list(encoder.batches(text.ids, text.flags, text.sentences, 256))
    assert sorted(i for batch in batches for i in batch.targets) == list(range(len(text.ids)))
    for batch in batches:
        assert batch.ids.shape[1] <= encoder.window + 2
        assert (batch.ids[batch.core] == text.ids[batch.targets]).all()
