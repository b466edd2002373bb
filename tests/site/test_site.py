"""The website, built as its readers get it. It needs the `docs` extra."""

import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from autograder.lessons import PACKAGE, SOLUTIONS, lesson_names

pytest.importorskip("myst_nb")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("website") / "site"
    build = [sys.executable, "-m", "sphinx", "-q", "-W", PACKAGE.with_name("docs"), folder]
    done = subprocess.run(build, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def pages(site):
    return {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in site.rglob("*.html")}


def test_every_link_within_the_site_leads_somewhere(pages):
    anchors = {path: {tag["id"] for tag in soup(id=True)} for path, soup in pages.items()}
    broken = []
    for path, soup in pages.items():
        for tag in [*soup(href=True), *soup(src=True)]:
            address = urlsplit(tag.get("href") or tag.get("src", ""))
            if address.scheme or address.netloc:
                assert tag.name == "a", f"{path.name} loads {address.geturl()}"
                continue
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            if not target.exists() or unquote(address.fragment) not in {
                "",
                *anchors.get(target, ()),
            }:
                broken.append((path.name, address.geturl()))
    assert broken == []


@pytest.mark.parametrize("lesson", lesson_names())
def test_a_lesson_folds_its_answers_and_offers_its_notebook(site, pages, lesson):
    path = site / "lessons" / f"{lesson}.html"
    article = BeautifulSoup(str(pages[path].article), "html.parser")
    assert not re.search("HIDDEN|secret=|Rubric|SOLUTION", str(article))
    cells = json.loads((SOLUTIONS / f"{lesson}.ipynb").read_bytes())["cells"]
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    assert len(article("img", alt=re.compile(r"\w \w"))) == sum("image/png" in o for o in outputs)

    folded = "".join(part.extract().get_text() for part in article("details"))
    for cell in cells:
        if cell["metadata"].get("nbgrader", {}).get("solution") and cell["cell_type"] == "code":
            answer = "".join(cell["source"]).split("BEGIN SOLUTION")[1].split("### END")[0].strip()
            assert answer in folded and answer not in article.get_text()

    download = path.parent / article.find("a", class_="download")["href"]
    assert download.name == f"{lesson}.ipynb"
    assert "Course tools" in download.read_text("utf-8")


def test_the_revision_page_and_the_glossary_cover_every_lesson(site, pages):
    revision, glossary = (pages[site / "lessons" / f"{n}.html"] for n in ("revision", "glossary"))
    assert len(revision.article.select("section section:has(ul, table)")) == len(lesson_names())
    taught_in = {Path(urlsplit(link["href"]).path).stem for link in glossary.select("dd a")}
    assert taught_in == set(lesson_names())


def test_every_page_fits_a_phone_in_the_dark(site, pages, page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    asked_for = []
    page.on("request", lambda request: asked_for.append(request.url))
    page.route(re.compile("^https?:"), lambda route: route.abort())
    for path in pages:
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)"), path.name
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != "rgb(255, 255, 255)"
    assert [url for url in asked_for if not url.startswith(("file:", "data:"))] == []


def test_a_reader_can_guess_and_search(site, page):
    page.goto((site / "lessons" / "02_gradient.html").as_uri())
    page.get_by_label("Lower it").click()
    expect(page.get_by_text("Hold that thought")).to_be_visible()
    page.get_by_placeholder("Search").fill("masking")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results a[href*='06_esl']").first).to_be_visible()
