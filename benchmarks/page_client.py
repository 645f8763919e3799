"""A running `phonotax serve`, and the requests that the page's own script makes of it.

with serving() as page:
    words = page.word_list(Path("words.tsv"))
    grammar = page.run("learn", lexicon=words, max_constraints=20)
    scores = page.run("score", words=Path("test.txt"), model=grammar).download("tsv")
"""

import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import unescape
from pathlib import Path

import httpx
import polars as pl

from benchmarks.common import PHONOTAX


@dataclass(frozen=True)
class Result:
    http: httpx.Client
    url: str
    error: str
    # The page that shows it.
    html: str

    @property
    def key(self) -> str:
        """What a form calls the word list or the model that this result made."""
        return self.url.rpartition("/")[2]

    @property
    def text(self) -> str:
        """What a reader sees of the result."""
        shown = self.html.partition('<section id="result"')[2]
        return unescape(re.sub("<[^>]*>", "", shown))

    @property
    def table(self) -> pl.DataFrame:
        """The table as it is downloaded, with every cell as text."""
        return pl.read_csv(self.download("tsv"), separator="\t", infer_schema=False)

    def download(self, ending: str) -> bytes:
        return self.http.get(f"{self.url}/download/{ending}").raise_for_status().content


@dataclass(frozen=True)
class Page:
    """A field's value is text, a number, a `Path` to upload, an earlier `Result`, or a list."""

    http: httpx.Client
    process: subprocess.Popen

    def upload(self, path: Path) -> str:
        answer = self.http.post("/files", params={"name": path.name}, content=path.read_bytes())
        return answer.raise_for_status().json()["key"]

    def submit(self, verb: str, **fields: object) -> httpx.Response:
        return self.http.post(f"/tasks/{verb}", json=self._form(fields))

    def attempt(self, verb: str, **fields: object) -> Result:
        """Submit a form, and wait for the page that has its result or its error."""
        status = self.submit(verb, **fields).json()
        if "url" not in status:
            return Result(self.http, "", status["error"], "")
        while not status["ended"]:
            status = self.http.get(f"{status['url']}/status").json()
        shown = self.http.get(status["url"]).raise_for_status()
        return Result(self.http, status["url"], status["error"], shown.text)

    def run(self, verb: str, **fields: object) -> Result:
        result = self.attempt(verb, **fields)
        if result.error:
            raise ValueError(result.error)
        return result

    def word_list(self, path: Path, **reading: object) -> Result:
        return self.run("check", lexicon=path, **reading)

    def explain(self, word: str, model: object = "english") -> str:
        answer = self.http.post("/explain", json=self._form({"word": word, "model": model}))
        return answer.raise_for_status().json()["html"]

    def _form(self, fields: dict[str, object]) -> dict[str, list[str]]:
        listed = {
            n: each if isinstance(each, list | tuple) else [each] for n, each in fields.items()
        }
        return {name: list(map(self._text, values)) for name, values in listed.items()}

    def _text(self, value: object) -> str:
        if isinstance(value, Result):
            return value.key
        return self.upload(value) if isinstance(value, Path) else str(value)


@contextmanager
def serving(folder: Path | None = None, project: Path | None = None) -> Iterator[Page]:
    """A server of our own, started in `folder`. By default its project is a temporary one."""
    temporary = tempfile.TemporaryDirectory()
    kept = str(project or temporary.name)
    command = [*PHONOTAX, "serve", "--port", "0", "--no-browser", "--project", kept]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", cwd=folder)
    try:
        said = "".join(process.stderr.readline() for _ in range(3))
        if not (address := re.search(r"http://\S+", said)):
            raise RuntimeError(said + process.stderr.read())
        threading.Thread(target=sys.stderr.writelines, args=[process.stderr], daemon=True).start()
        with httpx.Client(base_url=address[0], timeout=120, trust_env=False) as http:
            http.get("/").raise_for_status()
            yield Page(http, process)
    finally:
        process.terminate()
        process.wait()
        temporary.cleanup()
