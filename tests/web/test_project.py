"""Work is kept and never confused, and a form hides nothing that it will use.

Run as a script, this writes the sample project of the current format version.
"""

import datetime as dt
import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect

from benchmarks.page_client import serving
from phonotax import PhonotaxError
from phonotax.formats.sources import Upload
from phonotax.formats.writing import as_excel
from phonotax.phonology.table import Table
from phonotax.web.calls import Call
from phonotax.web.outcomes import Outcome, outcome_of
from phonotax.web.packing import Packer, unpack
from phonotax.web.project import FORMAT_VERSION, Project, open_project
from phonotax.web.workspace import Workspace
from tests.web.steps import click, download, press

SAMPLES = Path(__file__).parent / "projects"
WORDS = "form\tother\npata\tki\ntapa\tku\nta\tkiku\n"


def chosen(page, label):
    return page.get_by_label(label, exact=True).locator("option:checked")


def done(workspace, call):
    run, job = workspace.add_run({}, call)
    job.end(outcome_of(call))
    return run


def test_a_restart_loses_nothing_and_confuses_no_open_tab(browser, tmp_path, write, endless):
    page, project = browser.new_page(), tmp_path / "project"
    with serving(project=project) as first:
        read = first.word_list(write("words.tsv", WORDS), form="other")
        model = first.run("learn", lexicon=read, kind="ngram")
        files = {ending: model.download(ending) for ending in ("json", "tsv", "html")}
        answer, address = first.explain("kiki", model), first.http.base_url
        stopped = first.submit("compare", **endless).json()["url"]
        page.goto(str(address.join(model.url)))
        expect(page.get_by_role("navigation")).to_contain_text(str(project.resolve()))
    with serving(project=project) as second:
        for ending, content in files.items():
            assert second.http.get(f"{model.url}/download/{ending}").content == content
        assert second.explain("kiki", model) == answer
        assert "was stopped before" in second.http.get(stopped).text
        again = second.run("learn", lexicon=read, kind="ngram")
        assert again.key.startswith("4-")
        assert "--form other" in again.text and "words-ngram-2.json" in again.text
        link = page.get_by_role("main").get_by_role("link", name="Try a word")
        page.goto(str(second.http.base_url.join(link.get_attribute("href"))))
        expect(chosen(page, "Model")).to_have_text("words-ngram.json")
    page.close()


def test_a_tab_from_another_project_gets_no_model_of_this_one(page, served, tmp_path, write):
    here = served.run("learn", lexicon=served.word_list(write("w.tsv", WORDS)), kind="ngram")
    (folder := tmp_path / "project").mkdir()
    other = Workspace(Project(folder))
    other.project.index["count"] = int(here.key.partition("-")[0]) - 1
    twin, _ = other.add_run({}, Call("learn", {"lexicon": "english"}))
    assert served.http.get(f"{twin.url}/download/json").status_code == 404
    page.goto(f"/?model={twin.key}&word=pa")
    expect(page.locator("#answer")).to_contain_text("is in another project")


def test_a_form_whose_list_was_removed_asks_for_one(page, served, write):
    gone = served.word_list(write("gone.tsv", WORDS))
    served.word_list(write("newer.tsv", WORDS))
    found = served.run("search", pattern="p", lexicon=gone)
    page.goto("/tasks/learn")
    page.get_by_label("Word list", exact=True).select_option(gone.key)
    served.http.delete(gone.url)
    page.reload()
    for url, button in ((None, "Learn"), (found.url, "Search")):
        if url:
            page.goto(url)
        expect(chosen(page, "Word list")).to_have_text("Choose again…")
        click(page, button)
        expect(page.locator("#problem")).to_contain_text("gone.tsv (3 words) is not here")


def test_a_removed_model_is_not_dropped_from_those_ticked(page, served, write):
    model = served.run("learn", lexicon=served.word_list(write("tick.tsv", WORDS)), kind="ngram")
    page.goto("/tasks/score")
    page.get_by_label("Words, typed").fill("pa")
    page.get_by_label("tick-ngram.json").check()
    served.http.delete(model.url)
    for url in ("/tasks/score", f"/tasks/score?model=english&model={model.key}&words.text=pa"):
        page.goto(url)
        expect(page.get_by_label("No longer here")).to_be_checked()
        click(page, "Score")
        expect(page.locator("#problem")).to_contain_text("tick-ngram.json is not here")


def test_removal_is_undone_and_deletion_is_for_good(page, served, project, write):
    def traces():
        named = {p for p in project.rglob("*.json") if b"secret" in p.read_bytes()}
        return named | set(project.rglob("*")) - before

    before = set(project.rglob("*"))
    read = served.word_list(write("secret.tsv", "form\nʘu\npa\n"))
    number = read.key.partition("-")[0]
    page.goto("/results")
    click(page, f"Remove result {number}")
    click(page, f"Undo: result {number}")
    expect(page.get_by_label(f"Remove result {number}", exact=True)).to_be_visible()
    assert "ʘ u" in read.download("tsv").decode()
    click(page, f"Remove result {number}")
    page.once("dialog", lambda question: question.dismiss())
    click(page, f"Delete result {number} for good")
    assert traces()
    page.once("dialog", lambda question: question.accept())
    click(page, f"Delete result {number} for good")
    expect(page.get_by_role("main")).not_to_contain_text("secret.tsv")
    assert not traces()


def test_an_opened_grammar_has_its_own_name_and_asks_for_its_list(page, served, homorganic, write):
    learned = served.run("learn", lexicon=served.word_list(homorganic), max_constraints=2)
    for _ in range(2):
        opened = served.run("show", source=write("copy.json", learned.download("json")))
    page.goto("/")
    names = page.get_by_label("Model", exact=True).locator("option").all_text_contents()
    assert len(set(names)) == len(names) and "copy-2.json" in names
    page.goto(f"{opened.url}/edit")
    expect(chosen(page, "Word list")).to_have_text("Choose…")
    assert not page.evaluate("document.forms.task.checkValidity()")


def test_an_opened_grammar_is_refitted_as_it_was_fitted(page, served, homorganic, write):
    words, options = served.word_list(homorganic), {"sigma": 0.5, "tokens": "on"}
    mine = {"constraints": "typed", "constraints.text": "*V V\n*C #"}
    fitted = served.run("learn", lexicon=words, **mine, **options)
    page.goto(
        served.run("show", source=write("narrow.json", fitted.download("json"))).url + "/edit"
    )
    page.get_by_label("Word list", exact=True).select_option(words.key)
    expect(page.get_by_label("Weights are counts")).to_be_checked()
    press(page, "Refit")
    first, again = (
        [each["weight"] for each in json.loads(saved)["constraints"]]
        for saved in (fitted.download("json"), download(page, "Model"))
    )
    assert again == pytest.approx(first, abs=0.01)


def test_an_opened_comparison_is_refitted_without_its_affixes(page, served, write):
    stems = [a + b + c + "ta" for a in "ptksml" for b in "aiu" for c in "snl"]
    rows = [f"{un}{stem}\t{'xy'['s' in stem]}" for stem in stems for un in ("", "ɛŋ")]
    words = served.word_list(write("stems.tsv", "\n".join(["form\tlabel", *rows])))
    learned = served.run("compare", lexicon=words, max_constraints=1, affixes="ɛŋ-")
    page.goto(served.run("show", source=write("s.json", learned.download("json"))).url + "/edit")
    expect(page.get_by_label("Affixes to set aside")).to_have_value("ɛ ŋ-")
    page.get_by_label("Word list", exact=True).select_option(words.key)
    press(page, "Refit")


def test_a_refused_form_uses_up_no_name(served, write):
    words = served.word_list(write("once.tsv", WORDS))
    assert served.attempt("learn", lexicon=words, kind="ngram", order=99).error
    assert "once-ngram.json" in served.run("learn", lexicon=words, kind="ngram").text


def test_reading_a_list_again_replaces_its_wrong_reading(page, served, write):
    def offered():
        return served.http.get("/tasks/learn").text.count(". reread.tsv (")

    page.goto(served.word_list(write("reread.tsv", WORDS), where="p").url)
    page.get_by_label("Only words with", exact=True).fill("")
    press(page, "Read")
    expect(page.locator("#result")).to_contain_text("reread.tsv (2 words, only p)")
    assert offered() == 1
    page.get_by_role("button", name="Keep both").click()
    expect(page.locator("#result .notice")).to_have_count(0)
    assert offered() == 2
    served.word_list(write("reread.tsv", WORDS), form="other")
    assert offered() == 2


def test_an_upload_does_not_keep_the_options_of_another_list(page, served, write):
    page.goto(served.word_list(write("first.tsv", WORDS), where="syllables = 1").url)
    expect(page.get_by_label("Only words with", exact=True)).to_be_visible()
    page.get_by_label("Upload: Word list").set_input_files(write("second.tsv", WORDS))
    expect(page.locator("#result h2")).to_contain_text("second.tsv")
    expect(page.locator("#document")).to_contain_text("3 words")


def test_an_option_under_a_closed_heading_is_named(page):
    page.goto("/tasks/check")
    page.get_by_text("More options").click()
    page.get_by_label("Encoding").fill("utf-8")
    page.reload()
    expect(page.locator("summary")).to_contain_text("Set: Encoding")


def test_a_refit_learns_nothing_more_and_keeps_the_background(page, served, homorganic):
    mine = {"constraints": "typed", "constraints.text": "*V V", "extend": "on"}
    learned = served.run("learn", lexicon=served.word_list(homorganic), max_constraints=2, **mine)
    page.goto(f"{learned.url}/edit")
    expect(page.locator("[name=background]")).to_be_visible()
    page.get_by_label("Your own constraints, typed").fill("*V V")
    press(page, "Refit")
    assert "--background yes" in page.inner_text(".command")
    assert len(served.http.get(f"{page.url}/download/json").json()["constraints"]) == 1


def test_a_changed_form_does_not_pass_for_its_result(page, served, write):
    page.goto(
        served.run("search", pattern="p", lexicon=served.word_list(write("s.tsv", WORDS))).url
    )
    notice, pattern = page.locator("#stale"), page.get_by_label("Pattern", exact=True)
    expect(notice).to_be_hidden()
    pattern.fill("t")
    expect(notice).to_be_visible()
    page.reload()
    click(page, "Undo the changes")
    expect(pattern).to_have_value("p")
    expect(notice).to_be_hidden()
    pattern.fill("t")
    press(page, "Run with the changes")
    expect(notice).to_be_hidden()
    page.go_back()
    expect(page.locator("#result h2")).to_contain_text("with p")
    page.wait_for_function("() => stale.hidden === (document.forms.task.pattern.value === 'p')")


def test_a_chosen_sheet_is_no_change_and_another_sheet_is_another_list(page, served, write):
    sheets = {name: pl.DataFrame({"form": ["pa", "ti"]}) for name in ("Nouns", "Verbs")}
    book = write("book.xlsx", as_excel(sheets))
    nouns, verbs = (served.word_list(book, sheet=name) for name in sheets)
    assert served.http.get(nouns.url).is_success
    page.goto(verbs.url)
    expect(page.locator("[name=sheet] option")).to_have_count(3)
    page.dispatch_event("#task", "input")
    expect(page.locator("#stale")).to_be_hidden()
    page.locator("[name=sheet]").select_option("Nouns")
    expect(page.locator("#stale")).to_be_visible()


def test_a_folder_that_cannot_be_a_project_is_refused_and_left_alone(tmp_path, command, write):
    def refusal():
        before = set(tmp_path.iterdir())
        ended = command("serve", "--port", 0, "--no-browser", "--project", tmp_path)
        assert ended.status == 2 and set(tmp_path.iterdir()) == before
        return ended.err

    with open_project(tmp_path) as project:
        assert "Another phonotax serve" in refusal()
    write("project.json", json.dumps(project.index | {"format_version": FORMAT_VERSION + 1}))
    assert "Upgrade phonotax" in refusal()
    write("project.json", "{")
    assert "is damaged" in refusal()
    (tmp_path / "project.json").unlink()
    assert "has other files" in refusal()


def test_the_usual_project_is_in_the_users_data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda name, **_: tmp_path / name)
    with open_project() as project:
        assert project.folder == tmp_path.resolve() / "phonotax" / "project"


def test_damage_to_one_result_spares_the_others(tmp_path):
    workspace = Workspace(Project(tmp_path))
    cut, lost, whole = (
        done(workspace, Call("check", {"lexicon": Upload(name, WORDS.encode())})) for name in "abc"
    )
    (tmp_path / "results" / f"{cut.key}.json").write_bytes(b"{")
    workspace.project.path(lost.outcome).write_bytes(b"")
    again = Workspace(Project(tmp_path))
    assert again.damaged == [f"{cut.key}.json"]
    assert "is damaged" in again.outcome(lost).error
    again.remove(again.runs[lost.key])
    again.delete(again.newest_first(removed=True))
    assert len(again.outcome(whole).table) == 3
    assert again.lexicons()[whole.key].source.content == WORDS.encode()


def test_a_result_that_cannot_be_written_says_so(tmp_path, monkeypatch):
    def full(content):
        raise PhonotaxError("No space left on device.")

    workspace = Workspace(Project(tmp_path))
    run, job = workspace.add_run({}, Call("score", {"words": ["pa"]}))
    monkeypatch.setattr(workspace.project, "put", full)
    job.end(Outcome(html="kept in memory"))
    assert "download it now" in workspace.outcome(run).remarks[0]


def test_a_workbooks_cells_are_kept_with_their_types(tmp_path):
    cells = [
        dt.date(2020, 1, 2),
        dt.datetime(2020, 1, 2, 3),
        dt.time(4),
        dt.timedelta(5),
        True,
        1.5,
    ]
    table = Table(pl.DataFrame({"a": list(map(str, cells))}), cells={"a": cells})
    project = Project(tmp_path)
    back = unpack(json.loads(json.dumps(Packer(project).pack(table))), project)
    assert back.cells == table.cells
    assert as_excel({"a": back.frame}, back).startswith(b"PK")


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_project_of_every_format_version_opens(version, tmp_path):
    workspace = Workspace(Project(shutil.copytree(SAMPLES / f"v{version}", tmp_path / "copy")))
    *others, model, read = workspace.newest_first()
    for outcome in map(workspace.outcome, others):
        assert outcome.plots
        assert all(outcome.download(each, "") for each in (*outcome.downloads, "plot1.svg"))
    assert workspace.outcome(read).table["read_as"].to_list() == ["k i", "k u", "k i k u"]
    assert workspace.lexicons()[read.key].reading == {"form": "other"}
    keywords = {"words": ["kiku"], "model": workspace.models()[model.key].source}
    assert outcome_of(Call("score", keywords)).table["score"].is_not_null().all()


if __name__ == "__main__":
    (folder := SAMPLES / f"v{FORMAT_VERSION}").mkdir(parents=True)
    sample = Workspace(Project(folder))
    reading = {"lexicon": Upload("words.tsv", WORDS.encode()), "form": "other"}
    done(sample, Call("check", reading))
    done(sample, Call("learn", reading | {"kind": "ngram"}, output="words-ngram.json"))
    done(sample, Call("observed-expected", reading | {"tier": "[]"}))
