import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from running import snakemake
from studies import LESSON, TABLES, file_of


@pytest.fixture(scope="session")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")
    tables = {}
    for name, (frame, options) in TABLES.items():
        frame.to_csv(folder / file_of(name), index=False)
        tables[name] = {"path": file_of(name), "replicates": 0, "methods": "none"} | options
    snakemake(folder, {"lesson": LESSON, "tables": tables})
    return folder / "results"


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def report(browser, results):
    """Opens a study's page. Any complaint in its console, or any request, fails the test."""
    pages, complaints = [], []

    def open_page(name, width=1280, **options):
        address = Path(results, name, "report.html").as_uri()
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("request", lambda sent: sent.url == address or complaints.append(sent.url[:200]))
        page.goto(address)
        if options.get("java_script_enabled", True):
            page.wait_for_selector(".plot canvas")
            page.evaluate("sweepExplorer.ready")
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert complaints == []
