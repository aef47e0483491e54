import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_geo.ml.tags import UNKNOWN, WordTags, decode_spans, encode_spans


def test_neighbouring_spans_stay_apart_and_zones_are_unknown():
    words = WordTags(np.arange(0, 10, 2), np.arange(1, 10, 2), None)
    tags = encode_spans(words, [(0, 3), (4, 5)], [(8, 9)])
    assert tags.tolist() == [1, 2, 1, 0, UNKNOWN]
    assert decode_spans(np.eye(3)[tags[:4]], 0.5) == [(0, 2, 1.0), (2, 3, 1.0)]


def test_the_threshold_trades_precision_for_recall():
    probs = np.array([[0.7, 0.3, 0.0], [1.0, 0.0, 0.0]])
    assert decode_spans(probs, 0.4) == []
    assert decode_spans(probs, 0.2) == [(0, 1, pytest.approx(0.3))]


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
    batches = list(encoder.batches(text.ids, text.flags, text.windows, 256))
    assert sorted(i for batch in batches for i in batch.targets) == list(range(len(text.ids)))
    for batch in batches:
        assert batch.ids.shape[1] <= encoder.window + 2
        assert (batch.ids[batch.core] == text.ids[batch.targets]).all()
