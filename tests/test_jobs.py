"""Folds and batches give the same results here, on several cores and on a cluster."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest

import phonotax
from phonotax import commands
from phonotax.analysis import jobs

RNG = np.random.default_rng(3)
FORMS = ["".join(RNG.choice(list("ptkmnaiu"), 5)) for _ in range(200)]
LEXICON = "form\tlabel\n" + "".join(
    f"{w}\t{'A' if 'm' in w[:2] or w[-1] == 'a' else 'B'}\n" for w in FORMS
)


@pytest.fixture(params=["cores", "cluster"])
def elsewhere(request):
    if request.param == "cores":
        yield {"jobs": 2}
        return
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        yield {"cluster": cluster.scheduler_address}


def test_folds_and_batches_are_the_same_wherever_they_run(write, tmp_path, elsewhere):
    words = write("words.tsv", LEXICON)
    here = phonotax.compare(words, max_constraints=2, folds=3)
    there = phonotax.compare(words, max_constraints=2, folds=3, **elsewhere)
    assert there._saved() == here._saved()
    settings = {"max_constraints": [3, 5], "tier": "none"}
    runs = [
        phonotax.batch("learn", [words], output=tmp_path / name, settings=settings, **where)
        for name, where in (("here", {}), ("there", elsewhere))
    ]
    assert runs[1]["size"].to_list() == [3, 5]
    assert [Path(m).read_bytes() for m in runs[0]["model"]] == [
        Path(m).read_bytes() for m in runs[1]["model"]
    ]


def test_a_failed_lexicon_loses_no_other_and_a_rerun_does_only_what_changed(command, write):
    write("good.tsv", LEXICON)
    write("bad.tsv", "form\tlabel\npa\tA\n")
    arguments = (
        "batch",
        "compare",
        "bad.tsv",
        "absent.tsv",
        "good.tsv",
        "--set",
        "max-constraints=1",
        "-o",
        "out",
    )
    first = command(*arguments)
    assert (first.status, [row["status"] for row in first.rows]) == (
        1,
        ["failed", "failed", "done"],
    )
    assert "only one population" in first.rows[0]["note"]
    assert phonotax.load(first.rows[2]["model"]).constraints.height == 1
    write("bad.tsv", LEXICON.replace("\tB", "\tC"))
    assert [row["status"] for row in command(*arguments).rows] == ["done", "failed", "kept"]


def test_a_plan_gives_each_lexicon_its_own_settings(command, write):
    write("words.tsv", LEXICON)
    write("plan.csv", "lexicon,kind,order\nwords.tsv,ngram,2\nwords.tsv,positional,\n")
    rows = command("batch", "learn", "--plan", "plan.csv", "-o", "out").rows
    assert [phonotax.load(row["model"]).kind for row in rows] == ["ngram", "positional"]


def test_typed_settings_mean_what_they_say_or_are_refused(write, tmp_path):
    words = write("words.tsv", "form\tn\npa\t9\nti\t1\n")
    settings = {"kind": "ngram", "weight": "n", "log-weight": ["no", "yes", "perhaps"]}
    runs = phonotax.batch("learn", words, output=tmp_path, settings=settings)
    plain = phonotax.learn(words, "ngram", weight="n")._saved()
    assert [phonotax.load(model)._saved() == plain for model in runs["model"][:2]] == [True, False]
    assert '`log_weight` takes yes or no, not "perhaps"' in runs["note"][2]


def test_a_model_that_was_cut_short_is_learned_again(command, write):
    write("words.tsv", LEXICON)
    arguments = ("batch", "learn", "words.tsv", "--set", "kind=ngram", "-o", "out")
    model = Path(command(*arguments).rows[0]["model"])
    whole = model.read_bytes()
    model.write_bytes(whole[:200])
    again = command(*arguments)
    assert (again.rows[0]["status"], model.read_bytes()) == ("done", whole)
    assert "is damaged" in again.err


def test_a_batch_expands_wildcards_and_takes_sides(command, write):
    write("a.tsv", LEXICON)
    write("b[1].tsv", LEXICON)
    settings = ("--set", "method=absolute", "--set", "sides=A=ngram,B=ngram", "--set", "sides=")
    rows = command("batch", "compare", "*.tsv", *settings, "-o", "out").rows
    assert [(row["lexicon"], row["status"]) for row in rows] == [
        (name, status) for name in ("a.tsv", "b[1].tsv") for status in ("done", "failed")
    ]
    assert "takes NAME=VALUE" in rows[1]["note"]


def test_a_killed_worker_loses_only_the_task_that_kills_it():
    def halved(number):
        return os.kill(os.getpid(), signal.SIGTERM) if number == 1 else number / 2

    results = dict(jobs.finished_jobs(halved, range(5), 2, None))
    assert isinstance(results.pop(1), phonotax.PhonotaxError)
    assert results == {0: 0, 2: 1, 3: 1.5, 4: 2}


def test_a_cluster_with_no_workers_is_named(monkeypatch):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    monkeypatch.setattr(jobs, "WORKERS_AWAITED", 0.2)
    with (
        distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster,
        pytest.raises(phonotax.PhonotaxError, match="has no workers"),
    ):
        jobs.run_jobs(abs, [1], cluster=cluster.scheduler_address)


@pytest.mark.parametrize(
    ("argument", "quoted"),
    [
        ("Max>>Dep", '"Max>>Dep"'),
        ("{p,t}|#", '"{p,t}|#"'),
        ("back,front", '"back,front"'),
        ('pos is "a b"', '"pos is ""a b"""'),
        ("my words\\", '"my words\\\\"'),
        ("t`a", "'t`a'"),
        ("", '""'),
        (r"C:\words\blɪk.tsv", r"C:\words\blɪk.tsv"),
    ],
)
def test_a_command_is_quoted_for_the_shells_of_windows(monkeypatch, argument, quoted):
    with monkeypatch.context() as patch:
        patch.setattr(os, "name", "nt")
        shown = commands.command_text(["--form", argument])
    assert shown == f"phonotax --form {quoted}"
