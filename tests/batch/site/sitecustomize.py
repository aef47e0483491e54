"""The tests' processes start as in an install without the train extra, which is much quicker."""

import importlib.metadata
import sys

sys.modules.update(torch=None, transformers=None, spacy_transformers=None)
_every = importlib.metadata.distributions
importlib.metadata.distributions = lambda **keywords: [
    each for each in _every(**keywords) if each.name.replace("_", "-") != "spacy-transformers"
]
