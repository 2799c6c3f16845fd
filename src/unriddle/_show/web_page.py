"""A page to play with: one HTML file that holds its own data, styles and scripts."""

import json
import os
from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import NamedTuple

from unriddle._base.errors import LimitError
from unriddle._base.saving import saving
from unriddle._show.hints import Hint
from unriddle._show.scripts import linked

_SHELL = Path(__file__).with_name("web")
_SHEETS = ("theme.css", "controls.css", "picker.css", "answers.css", "shell.css")
_MOST_BYTES = 20_000_000
_NOTEBOOK_HEIGHT = 900  # pixels


class PageContent(NamedTuple):
    """What a puzzle puts on its page."""

    web: Path  # the folder with its `main.js` and `style.css`
    size: str  # of the input, as in "157 machines"
    rules: str  # in two sentences
    task: str  # something obvious to do first
    answers: Sequence[str]  # lines, hidden until asked for
    data: Mapping[str, object]  # for `main.js`; a number that may pass 2^53 goes as a string


class WebPage:
    """A page that needs no server and no network. A notebook shows it; `html` is its text."""

    def __init__(self, title: str, html: str) -> None:
        self._title, self.html = title, html

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page, in place of any file of that name. A failure leaves that as it was."""
        with saving(path, inputs=[], binary=True) as file:
            file.write(self.html.encode())

    def __repr__(self) -> str:
        return f"<page: {self._title}>"

    def _repr_html_(self) -> str:
        """Give a notebook a frame, so that neither's scripts and styles reach the other."""
        return (
            f'<iframe title="{escape(self._title)}" sandbox="allow-scripts" width="100%" '
            f'height="{_NOTEBOOK_HEIGHT}" style="border: 0" srcdoc="{escape(self.html)}"></iframe>'
        )


def require_fits(count: int, most: int, what: str, line: int | None = None) -> None:
    """Raise LimitError if an input is too large for its page."""
    if count > most:
        place = "" if line is None else f"line {line}: "
        raise LimitError(
            f"{place}this is over a page's limit of {most:,} {what}; "
            "solve, explain and draw take larger inputs"
        )


def web_page(
    name: str, origin: str, label: str | None, content: PageContent, hints: Sequence[Hint]
) -> WebPage:
    """Return the page for a puzzle's content. `label` says whose input it is."""
    sheets = [*(_SHELL / sheet for sheet in _SHEETS), content.web / "style.css"]
    style = "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    script = linked(content.web / "main.js")
    for_script = {"hints": hints, "answers": content.answers, "data": content.data}
    title = f"{name}: {label or content.size}"
    texts = {
        "title": title,
        "name": name,
        "origin": origin,
        "subject": f"{label} \N{MIDDLE DOT} {content.size}" if label else content.size,
        "rules": content.rules,
        "task": content.task,
    }
    template = (_SHELL / "shell.html").read_text(encoding="utf-8")
    html = template.format(
        **{key: escape(text) for key, text in texts.items()},
        # The browser runs these two and nothing else, and refuses every request.
        policy=f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}",
        style=style,
        script=script,
        contents=json.dumps(for_script, separators=(",", ":")).replace("<", r"\u003c"),
    )
    require_fits(len(html), _MOST_BYTES, "bytes")
    return WebPage(title, html)


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
