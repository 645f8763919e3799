"""What the page refuses. Every request here goes to the server that the tests started."""

import http.client
import io
import re
import socket
import zipfile

import pytest

from phonotax import PhonotaxError, limits
from phonotax.web import server, workspace
from phonotax.web.fields import Menu
from phonotax.web.project import Project
from phonotax.web.tasks import EXPLAIN, TASKS

RULE = "Nasal if [+nasal]\nOral otherwise"
ROUTES = [("GET", "/"), ("GET", "/static/page.js"), ("POST", "/files?name=a"), ("GET", "/results")]


def test_the_socket_is_on_loopback():
    with server.listening(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_taken_port_is_refused_if_named_and_passed_over_if_not(monkeypatch, command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = command("serve", "--port", port, "--no-browser", "--project", tmp_path)
        assert f"Port {port} is taken" in refused.err
        monkeypatch.setattr(server, "USUAL_PORT", port)
        with server.listening() as listener:
            assert listener.getsockname()[1] != port


@pytest.mark.parametrize(
    "header",
    [
        "Host: example.invalid:{port}",
        "Host: localhost.example.invalid:{port}",
        "Host: localhost:1",
        "Origin: http://example.invalid",
        "Origin: http://127.0.0.1:1",
        "Origin: null",
        "Sec-Fetch-Site: cross-site",
    ],
)
def test_a_request_from_another_site_is_refused(served, header):
    headers = [header.format(port=served.http.base_url.port).split(": ")]
    for method, url in ROUTES:
        assert served.http.request(method, url, headers=headers).status_code == 403


def test_its_own_names_are_accepted(served):
    for name in ("localhost", "127.0.0.1"):
        host = f"{name}:{served.http.base_url.port}"
        for method, url in ROUTES:
            headers = {"Host": host, "Origin": f"http://{host}"}
            answer = served.http.request(method, url, headers=headers)
            assert answer.status_code == 200
            assert "default-src 'self'" in answer.headers["Content-Security-Policy"]


def test_a_large_upload_is_refused_before_it_is_sent(served):
    connection = http.client.HTTPConnection("127.0.0.1", served.http.base_url.port, timeout=20)
    connection.request("POST", "/files?name=a", headers={"Content-Length": limits.UPLOAD_BYTES + 1})
    answer = connection.getresponse()
    assert (answer.status, b"50 MB" in answer.read()) == (413, True)
    connection.close()


def test_an_upload_of_unstated_length_is_refused(served):
    assert served.http.post("/files?name=a", content=iter([b"pa"])).status_code == 411


def test_a_choice_cannot_name_a_path(served, homorganic, tmp_path_factory):
    empty = workspace.Workspace(Project(tmp_path_factory.mktemp("project")))
    for task in (EXPLAIN, *TASKS.values()):
        for field in (each for each in task.fields if isinstance(each, Menu)):
            with pytest.raises(PhonotaxError, match="is not here"):
                field.keywords({field.name: [str(homorganic)]}, empty)
    assert "is not here" in served.attempt("check", lexicon=str(homorganic)).error


@pytest.mark.parametrize("verb", TASKS)
def test_no_text_is_taken_for_a_path(served, homorganic, verb):
    """The library says "no such file" whenever it looks for one that is not there."""
    task = TASKS[verb]
    form = task.blank() | task.examples[-1][1]
    if verb != "check":
        small = served.word_list(homorganic, label_rule="typed", **{"label_rule.text": RULE})
        form |= {"lexicon": small, "model": served.run("learn", lexicon=small, kind="ngram")}
        form |= {"max_constraints": 1, "only": "length", "n": 1, "sounds": ""}
    for field in task.fields:
        typed = {field.name: "typed", f"{field.name}.text": "absent.txt"}
        if not isinstance(field, Menu) or getattr(field, "typed_as", ""):
            given = typed if isinstance(field, Menu) else {field.name: "absent.txt"}
            error = served.attempt(verb, **(form | given)).error
            assert not re.search("no such file|has a bug", error), field.name


def test_a_typed_word_is_no_path(served, folder):
    (folder / "word.txt").write_text("blɪk", encoding="utf-8")
    assert "onset b l" in served.explain("blɪk")
    assert "onset b l" not in served.explain("word.txt")


def test_only_the_last_part_of_an_uploads_name_is_kept(served, folder):
    before = set(folder.iterdir())
    for name in ("../up/a.tsv", "C:\\up\\b.tsv"):
        answer = served.http.post("/files", params={"name": name}, content=b"pa")
        assert answer.json()["label"] == name[-5:]
    assert set(folder.iterdir()) == before


@pytest.mark.parametrize(
    "url", ["/static/%2e%2e/app.py", "/results/99999", "/tasks/convert", "/docs", "/openapi.json"]
)
def test_nothing_else_is_served(served, url):
    assert served.http.get(url).status_code == 404


@pytest.mark.parametrize("body", [b"{", b"[1]", b'{"pattern": 3}', b'{"pattern": ["\\ud800"]}'])
def test_a_malformed_request_gets_a_message(served, body):
    headers = {"Content-Type": "application/json"}
    answer = served.http.post("/tasks/search", content=body, headers=headers)
    assert (answer.status_code, list(answer.json())) == (400, ["error"])


def test_users_text_stays_text_in_the_page_the_report_and_excel(served, write):
    words = write("w.tsv", "word\tform\t<i>\n<b>\tp a\t=1+1\n-ity\tt a\t{=2}\n")
    read = served.word_list(words)
    for html in (read.html, read.download("html").decode()):
        assert '<td class="short">&lt;b&gt;</td>' in html
        assert "<i>" not in html
    with zipfile.ZipFile(io.BytesIO(read.download("xlsx"))) as book:
        assert b"<f" not in book.read("xl/worksheets/sheet1.xml")
        strings = book.read("xl/sharedStrings.xml").decode()
    assert all(f"<t>{text}</t>" in strings for text in ("=1+1", "-ity", "{=2}", "&lt;b&gt;"))


def test_constraint_names_stay_text_in_latex(served, write):
    tableaux = write("t.txt", "\t\t\t<b>\t100%_\\x\na\ta\t3\t1\t0\n\tb\t1\t0\t1\n")
    latex = served.run("tableau", source=tableaux).download("tex").decode()
    assert r"100\%" in latex
    assert not re.search(r"<b>|_|\\x\b", latex.partition(r"\begin{document}")[2])
