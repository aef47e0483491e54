"""`spacy-geo places`, but it logs its work, and a document's text can tell it to fail."""

import os
import signal
import time
from pathlib import Path

from spacy_geo.batch.answers import find_places


def answer(nlp, records):
    folder = Path(os.environ["FAULTY_FOLDER"])
    texts = {record.text for record in records}
    if "WAIT" in texts and (folder / "gate").exists():
        (folder / f"waiting-{os.getpid()}").touch()
        while (folder / "gate").exists():
            time.sleep(0.02)
    if "RAISE" in texts:
        raise KeyError("as told")
    if "DIE" in texts:
        os.kill(os.getpid(), signal.SIGKILL)
    with (folder / "log").open("a") as log:
        threads = os.environ.get("OMP_NUM_THREADS")
        log.write(f"{records[0].id} {os.getpid()} {threads}\n")
    return find_places(nlp, records)


if __name__ == "__main__":
    import faulty

    from spacy_geo.cli import app, places

    places.find_places = faulty.answer
    app.main()
