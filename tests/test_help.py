"""A verb's help lists every option that the verb takes."""

import re

import pytest

from phonotax.commands import VERBS, flags, library_verb


@pytest.mark.parametrize("verb", sorted(set(VERBS) - {"serve"}))
def test_help_lists_every_option(verb, command):
    listed = set(re.findall(r"--[\w-]+", command(verb, "--help").out))
    offered = library_verb(verb.replace("-", "_")).settings.offered()
    missing = [
        name
        for name, setting in offered.items()
        if name not in (*VERBS[verb].bare, "progress")
        and listed.isdisjoint(flags(name, off=setting.default is True))
    ]
    assert not missing
