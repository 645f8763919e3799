"""How soon the page answers a typed word: `python -m benchmarks.page`."""

import shutil
import statistics
import time
from collections.abc import Callable

from benchmarks.common import figure
from benchmarks.page_client import Page, serving
from phonotax.models.settings import LEARNED

TARGET_MS = 100
WORDS: tuple[str, ...] = (
    "blɪk",
    "bnɪk",
    "splɔɪθ",
    "fɹʌstɹeɪʃən",
    "tɛmnɪkeɪʃən",
    "zlʌɹk",
    "pukɪtʃeɪʃən",
    "stwɪp",
)
WORDS += ("blick", "frustration", "splonkification", "children")
# What the page is sent while those words are typed.
KEYSTROKES = [word[:end] for word in WORDS for end in range(1, len(word) + 1)]

# From an input event until the answer is in the page and laid out.
_TIMED_INPUT = """word => new Promise(resolve => {
  const answer = document.getElementById("answer"), field = document.getElementById("field-word");
  const observer = new MutationObserver(() => {
    if (answer.dataset.word !== word) return;
    answer.getBoundingClientRect();
    observer.disconnect();
    resolve(performance.now() - start);
  });
  observer.observe(answer, { attributes: true });
  const start = performance.now();
  field.value = word;
  field.dispatchEvent(new Event("input", { bubbles: true }));
})"""


def chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)


def report(name: str, milliseconds: Callable[[str], float]) -> None:
    milliseconds("wɔɹm")
    times = [milliseconds(word) for word in KEYSTROKES]
    usual, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    figure(f"{name}: 95th percentile, ms", slow, most=TARGET_MS, beside=f"median {usual:.0f}")


def over_http(page: Page, model: object) -> Callable[[str], float]:
    def milliseconds(word: str) -> float:
        start = time.perf_counter()
        page.explain(word, model)
        return 1000 * (time.perf_counter() - start)

    return milliseconds


def in_chromium(page: Page, models: dict[str, str]) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        tab = browser.new_page(base_url=str(page.http.base_url))
        for name, key in models.items():
            tab.goto(f"/?model={key}")
            report(f"In Chromium, {name}", lambda word: tab.evaluate(_TIMED_INPUT, word))


def main() -> None:
    with serving() as page:
        grammar = page.run("learn", lexicon="english", max_constraints=100)
        models = {"english": "english", "hayes2014": "hayes2014", "maxent of 100": grammar.key}
        for name, key in models.items():
            report(f"Over HTTP, {name}", over_http(page, key))
        for kind in sorted(LEARNED.keys() - {"maxent", "wordlikeness"}):
            model = page.run("learn", lexicon="english", kind=kind)
            report(f"Over HTTP, {kind}", over_http(page, model))
        if chromium():
            in_chromium(page, models)
        else:
            print("Skipped the times in a browser: there is no Chromium on PATH.")
        job = page.submit("compare", lexicon="english-latinate", method="absolute", folds=100)
        report("Over HTTP, english, during a long job", over_http(page, "english"))
        assert not page.http.get(f"{job.json()['url']}/status").json()["ended"]


if __name__ == "__main__":
    main()
