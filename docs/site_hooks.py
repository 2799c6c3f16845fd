"""What MkDocs needs beyond mkdocs.yml: links that leave docs/, commands, and doctests."""

import importlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import griffe
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from unriddle._cli import _COMMANDS

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent
COPIES = "repository"  # the site's folder for linked files from outside docs/
# Code is matched too, so that what looks like a link inside it is passed over.
CODE_OR_LINK = re.compile(r"(?ms)^```.*?^```$|`[^`\n]*`|(?<=]\()(?P<path>[^\s():#]+)(?=[#)])")

origins: dict[str, Path] = {}  # for each Markdown page of the site, its file in the repository


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Give a page to each file outside docs/ that a page links to."""
    origins.clear()
    origins.update({page.src_uri: DOCS / page.src_uri for page in files.documentation_pages()})
    unread = list(origins.values())
    while unread:
        for target in _targets(unread.pop()):
            address = _address(target)
            if address.startswith(f"{COPIES}/") and address not in files.src_uris:
                files.append(File.generated(config, address, content=_as_markdown(target)))
                if target.suffix == ".md":
                    origins[address] = target
                    unread.append(target)
    return files


def on_page_markdown(markdown: str, page: Page, **_: Any) -> str:
    """Point links at those pages, and fill in the commands' help."""
    here = page.file.src_uri

    def relink(match: re.Match[str]) -> str:
        target = _target(origins[here], match)
        return os.path.relpath(_address(target), Path(here).parent) if target else match[0]

    if here in origins:
        markdown = CODE_OR_LINK.sub(relink, markdown)
    return re.sub("<!-- the help of each command -->", lambda _: _commands(), markdown)


class TidyReference(griffe.Extension):
    """Hide undocumented special members, and fence examples, which Markdown would quote."""

    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.is_special and not obj.docstring and obj.name != "__init__":
            obj.public = False
        elif obj.docstring:
            example = r"(?m)^>>> .*(\n.+)*"
            obj.docstring.value = re.sub(example, r"```pycon\n\g<0>\n```", obj.docstring.value)


def _target(page: Path, match: re.Match[str]) -> Path | None:
    """Return the linked file. A broken link gives None, and is left for MkDocs to report."""
    if not match["path"]:
        return None
    target = (page.parent / match["path"]).resolve()
    return target if target.exists() and target.is_relative_to(ROOT) else None


def _targets(page: Path) -> Iterator[Path]:
    matches = CODE_OR_LINK.finditer(page.read_text(encoding="utf-8"))
    return filter(None, (_target(page, match) for match in matches))


def _address(target: Path) -> str:
    if target.is_relative_to(DOCS) and target.is_file() and target.suffix != ".py":
        return target.relative_to(DOCS).as_posix()
    return f"{COPIES}/{target.relative_to(ROOT).as_posix().removesuffix('.md')}.md"


def _as_markdown(target: Path) -> str:
    if target.is_dir():
        text = "\n".join(sorted(path.name for path in target.glob("[!._]*")))
    else:
        text = target.read_text(encoding="utf-8")
    if target.suffix == ".md":
        return text
    language = "python" if target.suffix == ".py" else "text"
    return f"# {target.relative_to(ROOT)}\n\n````{language}\n{text}\n````\n"


def _commands() -> str:
    parsers = {
        name: importlib.import_module(f"unriddle._cli.{name}").parser() for name in _COMMANDS
    }
    return "\n".join(
        f"## unriddle {name}\n\n```text\n{parser.format_help()}```\n"
        for name, parser in parsers.items()
    )
