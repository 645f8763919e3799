"""Walks through the page in a real Chromium, as a student would."""

import json
import re

import fastexcel
import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.page import chromium
from phonotax import limits
from phonotax.web.tasks import TASKS

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not chromium():
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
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


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name, exact=True).click()


def press(page, name):
    """Submit a form, and wait for the new result."""
    before = page.url
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_url(lambda url: url != before)
    page.wait_for_selector("#document, #result .error")
    assert not page.locator("#result .error").all_text_contents()


def download(page, name):
    with page.expect_download() as pending:
        follow(page, name)
    return pending.value.path().read_bytes()


def column(page, heading):
    table = page.locator("table.rows", has=page.get_by_text(heading, exact=True)).first
    number = table.locator("th").all_text_contents().index(heading) + 1
    return table.locator(f"td:nth-child({number})").all_text_contents()


def test_from_an_upload_to_a_grammar_a_score_new_words_and_downloads(page, homorganic):
    page.goto("/")
    page.get_by_role("link", name="Bring your own words").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Drop a word list").click()
    chooser.value.set_files(homorganic)
    expect(page.locator("#document")).to_contain_text("216 words")
    assert column(page, "read_as")[0] == "p a p a m p a"

    follow(page, "Learn a grammar")
    expect(page.locator("#document")).to_contain_text("no two vowels in a row")
    grammar = page.url
    saved = json.loads(download(page, "Model"))
    bans = {"*" + each["pattern"] for each in saved["constraints"] if each["role"] == "ban"}
    assert set(column(page, "constraint")) == bans
    assert download(page, "Word").startswith(b"PK")
    assert saved["constraints"][0]["pattern"] in page.evaluate(
        "html => new DOMParser().parseFromString(html, 'text/html').body.textContent",
        download(page, "Report").decode(),
    )

    follow(page, "Try a word")
    harmonies = []
    for word in ("patimpa", "patinpa"):
        page.get_by_label("Word", exact=True).fill(word)
        expect(page.locator("#answer code")).to_contain_text(word)
        harmonies.append(float(re.search(r"harmony (\S+),", page.inner_text("#answer"))[1]))
    assert harmonies[0] < harmonies[1]
    expect(page.locator("#answer .harms").first).to_be_visible()

    page.goto(grammar)
    follow(page, "Make words")
    page.get_by_label("How many").fill("12")
    press(page, "Make words")
    forms = column(page, "form")
    real = homorganic.read_text(encoding="utf-8").split()
    assert len({form.replace(" ", "") for form in forms} - set(real)) == 12
    sheet = fastexcel.read_excel(download(page, "Excel")).load_sheet(0).to_polars()
    assert sheet["form"].to_list() == forms


def test_a_bad_file_is_refused_by_its_line_and_mended_in_the_form(page, write):
    page.goto("/tasks/check")
    old = write("old.tsv", "form\ntan\nðæt\n".encode("cp1252"))
    page.get_by_label("Upload: Word list").set_input_files(old)
    expect(page.get_by_role("alert")).to_contain_text("old.tsv, line 3")
    encoding = page.get_by_label("Encoding")
    expect(encoding).to_have_attribute("aria-invalid", "true")
    encoding.fill("windows-1252")
    press(page, "Read")
    assert column(page, "read_as") == ["t a n", "ð æ t"]


def test_a_list_dropped_on_the_first_view_is_read(page):
    page.goto("/")
    dragged = page.evaluate_handle(
        "() => { const held = new DataTransfer(); "
        "held.items.add(new File(['ʃipa\\ntaŋ'], 'mine.txt')); return held }"
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": dragged})
    expect(page.locator("#result h2")).to_have_text("How mine.txt was read")
    assert column(page, "read_as") == ["ʃ i p a", "t a ŋ"]


def test_a_file_over_the_limit_is_refused_without_being_sent(page, tmp_path):
    with (large := tmp_path / "large.tsv").open("wb") as file:
        file.truncate(limits.UPLOAD_BYTES + 1)
    page.goto("/tasks/check")
    page.get_by_label("Upload: Word list").set_input_files(large)
    expect(page.get_by_role("alert")).to_contain_text("large.tsv is too large")


def test_constraints_are_sorted_opened_edited_and_refitted(page):
    page.goto("/tasks/show")
    follow(page, "Hayes's Latinate grammar")
    page.get_by_role("button", name="weight").click()
    assert column(page, "weight")[:3] == ["12.47", "6.53", "3.71"]
    follow(page, "any # s [+nasal]")
    expect(page.locator("#result h2")).to_contain_text("words with any # s [+nasal]")
    assert "smack" in column(page, "spelling")

    page.get_by_role("navigation").get_by_title("Latinate against Native").first.click()
    follow(page, "Edit and refit")
    lines = page.get_by_label("Your own constraints, typed")
    kept = lines.input_value().splitlines()[1:3]
    lines.fill("\n".join([*kept, '"<b>mine</b>": prefer Latinate if ʃ ə n #']))
    press(page, "Refit")
    assert column(page, "name")[:3] == ["monosyllabic", "alveolar stop + l", "<b>mine</b>"]


def test_a_learned_grammar_refits_without_a_constraint(page, served, homorganic):
    learned = served.run("learn", lexicon=served.word_list(homorganic), max_constraints=4)
    page.goto(learned.url)
    before = column(page, "constraint")
    follow(page, "Edit and refit")
    lines = page.get_by_label("Your own constraints, typed")
    lines.fill(lines.input_value().partition("\n")[2])
    press(page, "Refit")
    assert set(column(page, "constraint")) == set(before[1:])


def test_a_reload_loses_neither_a_draft_nor_a_running_job(page, served, endless, homorganic):
    page.goto("/tasks/score")
    page.get_by_label("Words, typed").fill("blɪk")
    page.get_by_label("Upload: Words").set_input_files(homorganic)
    chosen = page.get_by_label("Words", exact=True).locator("option:checked")
    expect(chosen).to_have_text("homorganic.tsv")
    page.reload()
    expect(chosen).to_have_text("homorganic.tsv")
    expect(page.get_by_label("Words, typed")).to_have_value("blɪk")

    page.goto(served.submit("compare", **endless).json()["url"])
    page.reload()
    expect(page.get_by_role("status")).to_contain_text(re.compile(r": \d+"))
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#result h2")).to_have_text("Cancelled")


def test_ipa_is_typed_with_the_keyboard_alone(page):
    page.goto("/")
    word = page.get_by_label("Word", exact=True)
    expect(word).to_be_focused()
    for key in ("s", "Alt+ArrowDown", "i", "Alt+ArrowDown", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    for key in ("ArrowRight", "ArrowLeft", "Enter", "Escape"):
        page.keyboard.press(key)
    expect(word).to_be_focused()
    expect(word).to_have_value("ʃɪβ")
    page.reload()
    expect(word).to_have_value("ʃɪβ")


def test_every_view_fits_a_narrow_window_and_labels_its_fields(page, served):
    page.set_viewport_size({"width": 360, "height": 700})
    wide_table = served.run("show", source="hayes2014").url
    for url in ("/", "/results", wide_table, *(task.url for task in TASKS.values())):
        page.goto(url)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, url
        assert page.locator("input, select, textarea").evaluate_all(
            "all => all.every(each => each.labels.length || each.ariaLabel)"
        ), url
    page.get_by_role("button", name="Menu").click()
    expect(page.get_by_role("link", name="Try a word")).to_be_visible()
