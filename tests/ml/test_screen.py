import tracemalloc

import pytest
from numpy.testing import assert_allclose

SENTENCE = "Isolates of Leptospira from Ouagadougou, Burkina Faso, were sequenced in 2014. "


@pytest.fixture(scope="module")
def stages(nlp):
    nlp(SENTENCE)  # the weights load on first use
    return nlp.get_pipe("toponym").model.shims[0].start(threads=0)[1:]


@pytest.mark.parametrize("block", [1, 2, 7, 41, 42])
def test_scores_do_not_depend_on_where_blocks_end(stages, monkeypatch, block):
    encoder, screen = stages
    text = encoder.encode(SENTENCE * 3)
    whole = screen.score_words(text)
    monkeypatch.setattr("spacy_geo.ml.screen._BLOCK_WORDS", block)
    assert_allclose(screen.score_words(text), whole, atol=1e-3)


def test_a_long_text_takes_little_memory_for_each_word(stages):
    encoder, screen = stages
    text = encoder.encode(SENTENCE * 5000)
    tracemalloc.start()
    try:
        screen.score_words(text)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 200 * len(text.first)
