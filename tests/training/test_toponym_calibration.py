import spacy_geo
from spacy_geo.training.toponym_calibration import calibrate_toponym


def test_scores_move_to_the_share_that_is_right_and_are_saved(annotate, tmp_path):
    nlp = spacy_geo.load(exclude=["geocode", "geolocate"])
    pipe = nlp.get_pipe("toponym")
    pipe.require_weights()
    threshold = pipe.threshold
    dev = [annotate("Cases rose in [Peru].")] * 140 + [annotate("Cases rose in Peru.")] * 60
    calibrate_toponym(nlp, pipe, dev)
    nlp.to_disk(tmp_path)
    doc = spacy_geo.load(tmp_path)("Cases rose in Peru.")
    assert 0.68 < doc.spans["toponyms"][0]._.toponym_score < 0.75
    assert pipe.threshold == threshold
