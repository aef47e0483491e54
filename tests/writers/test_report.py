import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from spacy_geo.writers.output import write_output
from spacy_geo.writers.result import Result

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
MARKUP = '</script><!-- <img src=x onerror="document.title=1"> {{report.js}} &amp;'
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Open a report. It must ask for no other file, and raise no error."""
    page = browser.new_page(offline=True)
    path = tmp_path / "report.html"
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda ask: ask.url == path.as_uri() or faults.append(ask.url))

    def open_report(results):
        write_output(results, path)
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert not faults


def names(page):
    return page.locator("tbody td:first-child")


def test_a_click_on_the_map_shows_users_text_as_text(show, found, lima):
    text = f"Other news. Bats {MARKUP} in Lima."
    place = lima | {"name": f"Lima {MARKUP}"}
    page = show([found(MARKUP, text, ("Lima", place), sentence=text[12:], section=MARKUP)])
    page.locator("#map").hover()  # the one place is at its centre
    expect(page.locator(".leaflet-tooltip")).to_have_text(f"Lima {MARKUP}: 1 mention")
    page.locator("#map").click()
    expect(page.locator("#details mark")).to_have_text("Lima")
    expect(page.locator("blockquote p")).to_have_text(
        [text[12:], f"{MARKUP} · {MARKUP} · score 0.80"]
    )
    assert page.locator("img").count() == 0 and page.title() == "spacy-geo report"
    scale = page.locator(".leaflet-control-scale-line")
    before = scale.inner_text()
    page.get_by_label("Zoom in").click()
    expect(scale).not_to_have_text(before)


def test_the_table_sorts_and_filters_and_sets_suppliers_aside(show, found, lima):
    cusco, hilden = lima | {"name": "Cuzcó", "lat": -13}, lima | {"name": "Hilden", "lat": 51}
    pairs = [("Cusco", cusco), ("Lima", lima), ("Lima", lima), ("Xyzzy", None)]
    page = show(
        [
            found(1, "Cusco, Lima, Lima, Xyzzy", *pairs),
            found(2, "Qiagen, Hilden", ("Hilden", hilden), supplier=True),
        ]
    )
    expect(names(page)).to_have_text(["Lima", "Cuzcó", "Xyzzy"])
    page.get_by_label("Count suppliers").check()
    page.get_by_role("button", name="Place").click()
    expect(names(page)).to_have_text(["Cuzcó", "Hilden", "Lima", "Xyzzy"])
    page.get_by_label("Filter").fill("cuzco, peru")
    expect(names(page)).to_have_text(["Cuzcó"])
    page.get_by_label("Filter").fill("")
    page.get_by_label("Kind of place").select_option("unresolved")
    expect(names(page)).to_have_text(["Xyzzy"])


def test_records_show_their_evidence_and_what_is_left_out(show, lima):
    fields = {"place": lima, "place_score": 1.0, "place_source": "article"}
    record = Result(None, fields, text="AB1 | LIM | dog", mark="LIM", label="AB1")
    page = show([record] * 201 + [replace(record, fields=fields | {"place": None})])
    expect(page.locator("#totals")).to_have_text("202 records · 1 place · 1 record without a place")
    names(page).first.click()
    expect(page.locator("#details")).to_contain_text("showing the first 200 of 201")
    expect(page.locator("#details mark").first).to_have_text("LIM")


def test_ten_thousand_places_make_few_elements(show, lima):
    places = (
        lima | {"name": f"Town {i}", "lat": i % 100 - 50, "lon": i // 100} for i in range(10_000)
    )
    page = show(Result(i, {"place": place}, text="hola") for i, place in enumerate(places))
    assert page.locator("*").count() < 1000
    page.locator("#scroller").evaluate("node => node.scrollTop = node.scrollHeight")
    expect(names(page)).to_have_count(200)
    page.get_by_label("Filter").fill("town 9999")
    expect(names(page)).to_have_text(["Town 9999"])


def test_a_report_of_nothing_opens(show):
    expect(show([]).locator("#totals")).to_contain_text("0 places")
