import os

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.page import chromium
from benchmarks.page_client import serving

expect.set_options(timeout=30_000)

# Model-written: nasals agree in place with a following stop, and every word ends in a vowel.
SYLLABLES = ["pa", "ti", "ku", "ʃa", "mi", "nu"]
ENDINGS = ["mpa", "nti", "ŋku", "ta", "pi", "ʃu"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Where the server runs."""
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Where it keeps its work."""
    return tmp_path_factory.mktemp("project")


@pytest.fixture(scope="module")
def served(folder, project):
    with serving(folder, project) as page:
        yield page


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Chromium, or the stock Firefox whose path is in PHONOTAX_FIREFOX."""
    firefox = os.environ.get("PHONOTAX_FIREFOX")
    if not firefox and not chromium():
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        if firefox:
            downloads = str(tmp_path_factory.mktemp("downloads"))
            preferences = {
                "browser.download.folderList": 2,
                "browser.download.dir": downloads,
                # Playwright never sees a page load that Back takes from memory.
                "browser.sessionhistory.max_total_viewers": 0,
            }
            yield playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=firefox,
                downloads_path=downloads,
                firefox_user_prefs=preferences,
            )
        else:
            yield playwright.chromium.launch(executable_path=chromium())


@pytest.fixture
def page(browser, served):
    """A tab, in which no script may fail and nothing may be asked of another address."""
    address, faults = str(served.http.base_url), []
    with browser.new_context(base_url=address) as context:
        tab = context.new_page()
        tab.set_default_timeout(60_000)
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("request", lambda asked: asked.url.startswith(address) or faults.append(asked.url))
        yield tab
    assert not faults


@pytest.fixture
def homorganic(write):
    words = [a + b + c for a in SYLLABLES for b in SYLLABLES for c in ENDINGS]
    return write("homorganic.tsv", "\n".join(["form", *words]))


@pytest.fixture
def endless():
    """A comparison that takes minutes, and soon has progress to show."""
    return {"lexicon": "english-latinate", "method": "absolute", "folds": 100}
