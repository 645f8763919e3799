"""Walks through the page in a real Chromium, as a student would."""

import json
import re
from urllib.parse import quote

import fastexcel
import pytest
import xlsxwriter
from playwright.sync_api import expect

from phonotax import limits
from phonotax.errors import Option
from phonotax.web.tasks import EXPLAIN, TASKS
from tests.web.steps import column, download, follow, pasted, press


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


def test_maxent_refuses_a_ranking_and_a_learned_ranking_has_its_diagram(page):
    page.goto(TASKS["tableau"].url)
    follow(page, "A final cluster")
    page.wait_for_selector("#document")
    page.get_by_label("Theory").select_option(label="Maxent")
    page.get_by_label("Your ranking", exact=True).fill("*Complex >> Dep >> Max")
    page.get_by_role("button", name="Analyse", exact=True).click()
    expect(page.locator("#result .error")).to_contain_text(
        re.compile("Your ranking.*Strict ranking")
    )
    page.get_by_label("Your ranking", exact=True).fill("")
    page.get_by_label("Theory").select_option(label="Strict ranking")
    press(page, "Analyse")
    expect(page.get_by_role("img", name="Hasse diagram")).to_be_visible()
    assert column(page, "ranking") == ["*Complex ≫ Max", "Dep ≫ Max"]


def test_nuclei_by_nuclei_are_successive_vowels(page):
    page.goto(TASKS["observed-expected"].url)
    for side in ("Rows", "Columns"):
        page.get_by_label(side, exact=True).select_option(label="Nuclei")
    press(page, "Count")
    expect(page.locator("#document")).to_contain_text("first of two successive segments")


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


def test_nothing_can_be_pressed_without_its_script(page):
    page.route("**/page.js", lambda route: route.abort())
    page.goto("/tasks/score")
    expect(page.locator("form")).to_be_hidden()


def test_a_typed_word_is_read_by_an_uploaded_table_of_letters(page, write):
    page.goto("/?word=xip")
    letters = write("letters.tsv", "letter\tsound\nx\tʃ\ni\tɪ\np\tp\n")
    page.get_by_label("Upload: Table of letters and sounds").set_input_files(letters)
    expect(page.locator("#answer th.segment")).to_have_text(["#", "ʃ", "ɪ", "p", "#"])


def test_a_wide_diagram_scrolls_on_a_phone_and_keeps_its_text_legible(page, served):
    names = [f"Constraint{n}" for n in range(8)]
    rows = [["input", "candidate", "frequency", *names], ["a", "a", 1, 1, *[0] * 7]]
    rows += [["", f"b{n}", 0, *(int(m == n) for m in range(8))] for n in range(1, 8)]
    text = "\n".join(",".join(map(str, row)) for row in rows)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(served.run("tableau", theory="ot", **pasted(text, "source")).url)
    assert page.locator("figure img").evaluate("img => img.width / img.naturalWidth") > 0.65
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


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
    page.wait_for_url(lambda url: quote("ʃɪβ") in url)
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


def is_in_view(cell):
    return cell.evaluate(
        """cell => {
          cell.closest(".listing").scrollIntoView();
          const { x, y, width, height } = cell.getBoundingClientRect();
          return document.elementFromPoint(x + width / 2, y + height / 2)?.closest("td") === cell;
        }"""
    )


def test_a_message_names_a_field_and_the_view_that_has_it(page, served, homorganic):
    page.goto(served.attempt("compare", lexicon=served.word_list(homorganic)).url)
    said = re.search(r"“([^“]*)” \(under “(.*?)”\)", page.inner_text("#result"))
    page.get_by_role("navigation").get_by_role("link", name=said[2]).click()
    expect(page.get_by_label(said[1], exact=True)).to_be_attached()


@pytest.mark.parametrize("task", [EXPLAIN, *TASKS.values()], ids=lambda task: task.verb)
def test_no_wording_names_a_field_that_is_not_there(task):
    labels = {each.title: {f.label for f in each.fields} for each in (EXPLAIN, *TASKS.values())}
    for name in task.wording.labels:
        label, view = re.fullmatch(
            r"“(.*?)”(?: \(under “(.*)”\))?", task.wording(Option(name))
        ).groups()
        assert label in labels[view or task.title]
    assert task.wording(Option("jobs")) == "--jobs (in a terminal)"


def test_a_sheet_is_chosen_from_a_menu_and_gives_its_columns(page, tmp_path):
    with xlsxwriter.Workbook(
        path := tmp_path / "a long name for the ratings of 2024, final.xlsx"
    ) as book:
        for name, extra in (("pilot", "age"), ("main", "length")):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["form", "rating", extra, "frequency"])
            for row, word in enumerate(["blɪk", "bnɪk", "lbɪk", "stɪn", "fɹæp", "vlæk", "dlɛp"], 1):
                sheet.write_row(row, 0, [word, row * 3 % 7, row % 3, row * row])
    page.goto("/tasks/ratings")
    page.get_by_label("Upload: Ratings").set_input_files(path)
    expect(page.locator(".whole-name")).to_have_text(path.name)
    page.get_by_text("More options").click()
    page.get_by_label("Sheet").select_option("main")
    predictors = page.locator(".field", has=page.get_by_label("Columns to predict from"))
    for name in ("length", "frequency"):
        predictors.get_by_role("button", name=name).click()
    press(page, "Fit")
    expect(page.locator(".command code")).to_contain_text(
        "--predictor length --predictor frequency"
    )
    expect(page.get_by_label("Sheet")).to_have_value("main")


def test_affricates_are_joined(page):
    page.goto("/tasks/check")
    for field, text in (
        ("Word list", "tʃipa\nadʒa"),
        ("Feature chart, or sounds to join", "tʃ\ndʒ"),
    ):
        page.get_by_label(field, exact=True).select_option("typed")
        page.get_by_label(f"{field}, typed").fill(text)
    press(page, "Read")
    assert column(page, "read_as") == ["tʃ i p a", "a dʒ a"]


def test_options_are_offered_only_with_models_that_have_them(page, served, homorganic):
    ngram = served.run("learn", lexicon=served.word_list(homorganic), kind="ngram").key
    page.goto(f"/?word=pata&model={ngram}&over=onset")
    expect(page.locator("#answer code")).to_contain_text("--over onset")
    page.get_by_label("Model", exact=True).select_option("english")
    expect(page.get_by_label("Score only")).to_be_disabled()
    expect(page.locator("#answer code")).to_have_text("phonotax explain pata --model english")

    page.goto("/tasks/generate")
    expect(page.get_by_label("Include poor words")).to_be_disabled()
    page.locator(f"[name=model][value='{ngram}']").check()
    expect(page.get_by_label("Include poor words")).to_be_enabled()


def test_every_sample_pattern_works_in_english(page, served, write):
    words = served.word_list(write("w.txt", "S M AE1 K\nV IH1 V IH0 D\nT UW1 L IH0 P"))
    page.goto("/tasks/search")
    samples = page.locator(".guide dt").all_text_contents()
    assert len(samples) > 5
    assert not any(served.attempt("search", pattern=s, lexicon=words).error for s in samples)


@pytest.mark.parametrize("times", [1, 20])
def test_a_pasted_list_has_its_header_however_long_it_is(page, times):
    page.goto("/tasks/score")
    page.get_by_label("Words, typed").fill("word" + "\nblick\ntable" * times)
    press(page, "Score")
    assert column(page, "word") == ["blick", "table"] * times


def test_a_note_stays_with_its_row_and_every_constraint_is_a_link(page, served):
    page.goto(served.run("compare", lexicon="english-latinate", constraints="hayes2014").url)
    table = page.locator("table.rows", has=page.locator("tr.note")).first
    noted = "tr.noted:has(+ tr.note) td:first-child"
    before = table.locator(noted).all_text_contents()
    assert table.locator("td a").count() == 32
    table.get_by_role("button", name="weight").click()
    weights = list(map(float, column(page, "weight")))
    assert weights == sorted(weights, reverse=True)
    assert sorted(table.locator(noted).all_text_contents()) == sorted(before)


@pytest.mark.parametrize("mark", ".,")
def test_a_users_numbers_sort_as_numbers(page, served, mark):
    rows = "form\tmean\nblɪk\t2.6\nbnɪk\tNA\nlbɪk\t2.08\nstɪn\t-3\nplɪk\t2.9".replace(".", mark)
    page.goto(served.run("score", model="english", **pasted(rows)).url)
    page.get_by_role("button", name="mean").click()
    assert column(page, "form") == ["plɪk", "blɪk", "lbɪk", "stɪn", "bnɪk"]


def test_a_search_marks_its_matches_and_counts_words_apart_from_weights(page, served, write):
    words = served.word_list(write("w.tsv", "form\tn\nʃapi\t10\npata\t5\ntiʃu\t25"), weight="n")
    page.goto(served.run("search", pattern="ʃ V", lexicon=words).url)
    assert page.locator("td mark").all_text_contents() == ["ʃ", "a", "ʃ", "u"]
    counted = [column(page, name) for name in ("words", "matching", "weight", "matching_weight")]
    assert counted == [["3"], ["2"], ["40"], ["35"]]


def test_measures_have_a_legend(page, served):
    page.goto(served.run("measures", lexicon="english", only="pld20", **pasted("blɪk")).url)
    expect(page.locator(".class-key")).to_contain_text("pld20 mean edits")
    assert page.locator(".class-key dt").count() == 1


@pytest.mark.parametrize("width", [375, 1280])
def test_a_word_and_its_score_stay_in_view_in_a_wide_table(page, served, width):
    rows = "form" + "".join(f"\tcondition_{n}" for n in range(20)) + "\nblɪk" + "\tx" * 20
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(served.run("score", model="english", **pasted(rows)).url)
    cells = page.locator("#document tbody td")
    expect(page.locator("td.pinned")).to_have_count(2)
    for left in (0, 900, 9000):
        page.locator(".listing").evaluate(f"box => box.scrollLeft = {left}")
        assert is_in_view(cells.first)
        assert is_in_view(cells.nth(21))
