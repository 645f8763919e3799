"""Write docs/api.md from the signatures and docstrings of the library."""

import inspect
import re
from dataclasses import fields, is_dataclass
from functools import cached_property
from pathlib import Path

import phonotax

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
OPENING = """# The library

`make reference` writes this page from the docstrings. Every verb takes the options of its command,
with `_` for `-`. The examples follow `import phonotax`.
"""


def markdown(docstring):
    """A docstring in NumPy's style, with its lists as tables and its examples in a block."""
    summary, *sections = re.split(r"^(\w+)\n-+\n", docstring, flags=re.MULTILINE)
    parts = [summary.strip()]
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        entries = re.findall(r"^(\S.*)\n?((?:    .*\n?)*)", body, re.MULTILINE)
        entries = [(head, " ".join(text.split())) for head, text in entries]
        if title == "Examples":
            parts.append(f"```pycon\n{body.strip()}\n```")
        elif title == "Returns":
            parts += [f"Returns {head}. {text}".strip() for head, text in entries]
        else:
            rows = [row(*head.split(" : "), text) for head, text in entries]
            parts.append("\n".join([f"| {title[:-1]} | Type | Meaning |", "|---|---|---|", *rows]))
    return "\n\n".join(parts)


def row(name, kind, text):
    return "| " + " | ".join(c.replace("|", r"\|") for c in (f"`{name}`", f"`{kind}`", text)) + " |"


def heading(name, function):
    own = inspect.signature(function).parameters.values()
    shown = [each.name for each in own if each.kind != each.KEYWORD_ONLY and each.name != "self"]
    keywords = ["..."] * any(each.kind == each.KEYWORD_ONLY for each in own)
    return f"`{name}({', '.join(shown + keywords)})`"


def members(cls):
    """Its documented methods and properties, but for those of another public class."""
    public = [getattr(phonotax, name) for name in phonotax.__all__]
    for owner in cls.__mro__:
        if owner is not cls and (owner in public or not owner.__module__.startswith("phonotax")):
            continue
        for name in (name for name in vars(owner) if not name.startswith("_")):
            member = getattr(cls, name)
            if isinstance(member, property | cached_property) and member.__doc__:
                yield f"**`{name}`**: {markdown(inspect.getdoc(member))}"
            elif inspect.isroutine(member) and member.__doc__:
                yield f"**{heading(name, member)}**: {markdown(inspect.getdoc(member))}"


def entry(name):
    thing = getattr(phonotax, name)
    if not inspect.isclass(thing):
        return [f"### {heading(name, thing)}", markdown(inspect.getdoc(thing))]
    held = [f"`{f.name}`" for f in fields(thing) if f.name[0] != "_"] if is_dataclass(thing) else []
    listed = [f"Attributes: {', '.join(held)}."] * bool(held)
    return [f"### `{name}`", markdown(inspect.getdoc(thing)), *listed, *members(thing)]


def reference():
    parts = [OPENING.strip()]
    for title, test in (("Verbs", str.islower), ("Classes", str.isupper)):
        names = sorted(name for name in phonotax.__all__ if test(name[0]))
        parts += [f"## {title}", *(part for name in names for part in entry(name))]
    return "\n\n".join(parts).replace("```pycon\n", "```pycon\n>>> import phonotax\n", 1) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
