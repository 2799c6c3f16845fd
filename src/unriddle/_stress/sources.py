"""What a program's failure and its source say about where its input comes from.

These are only guesses. A name is used if serving the input under it changes what the program does.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from unriddle._base.errors import InputError, printable
from unriddle._stress.program import Program
from unriddle._stress.scratch import NEAREST, WHOLE, Scratch, is_environment, walk

STEMS = ("input",)

_MOST_ENTRIES, _MOST_SOURCES, _LARGEST_SOURCE = 2_000, 40, 32 * 10**6
_LARGEST_INPUT = 10**6
_LANGUAGES = """c cc cpp cxx h hpp py rs go java kt scala cs fs js mjs cjs ts rb pl php lua hs ml ex
    exs erl clj rkt lisp jl r swift zig nim dart sh awk"""
_SUFFIXES = {f".{each}" for each in _LANGUAGES.split()}
_PROJECT_FILES = ("Cargo.toml", "go.mod", "package.json", "deno.json", "pyproject.toml")

_COMPLAINT = re.compile(
    r"(?i)no such file|ENOENT|not ?found|(?:cannot|can't|could ?n.t|unable to|failed to) "
    r"(?:open|read|find)|does not exist"
)
_QUOTED = re.compile(r"""(?=["'`]([\w./\\ -]{1,200})["'`])""")
_PATH = re.compile(r"(?<![\w./\\-])[\w./\\-]{1,200}(?![\w./\\-])")
_DATA_NAME = re.compile(
    r"(?i)(?:.*[/\\])?(?:.*\w\.(?:txt|in|inp|input|dat|data)|input[\d_-]*|[a-z]*\d+[_.-]?input)"
    r"|.*(?:inputs?|data)[/\\][\w-]+|.*[/\\]in"
)
_OPENED = re.compile(
    r"""(?i)(?:open|file|stream|read|lines|path)\w*[ \w]*\( *["'`]([\w./ -]+)["'`]"""
)
_UNLIKELY = re.compile(r"(?i)example|sample|test|demo|out|log|answer")
_PARENTS = re.compile(r"(?:\.parent\b)+|(?:(?:os\.path\.)?dirname\()+|\.parents\[(\d)]")


def texts(program: Program) -> dict[Path, str]:
    """Return the files that the command names, then the source files around them, by path."""
    here, named = Path(program.scratch.here), _named(program)
    roots = dict.fromkeys([*(path.parent for path in named), here])
    around = [
        path
        for path, _ in islice(walk(roots, set(named)), _MOST_ENTRIES)
        if path.suffix.lower() in _SUFFIXES and "node_modules" not in path.parts
    ]
    names = {Path(word).stem.lower() for word in program.words}
    around.sort(key=lambda path: path.stem.lower() not in names)
    found = {}
    for path in [*named, *around][:_MOST_SOURCES]:
        with suppress(OSError), path.open("rb") as file:
            found[path] = file.read(_LARGEST_SOURCE).decode("latin-1")
    return found


def input_names(
    program: Program, complaints: str, is_input: Callable[[bytes], bool], stems: tuple[str, ...]
) -> list[str]:
    """Return the paths that the program may be opening, the likeliest first.

    `complaints` is what it printed, and `is_input` recognises the contents of an input file.
    """
    here, named = Path(program.scratch.here), _named(program)
    sources = texts(program)
    own = [sources.pop(path, "") for path in named] + [" ".join(program.words[1:])]
    bases = dict.fromkeys([here, *(path.parent for path in named)])

    def mentioned(in_texts: list[str]) -> list[Path]:
        names = (name for text in in_texts for name in _file_names(text, stems))
        paths = [base / name for name in names for base in bases]
        return sorted(paths, key=lambda path: not os.path.isfile(path))

    def inputs() -> Iterator[Path]:  # for a name that the program puts together
        for path, size in islice(walk([*bases], set()), _MOST_ENTRIES):
            with suppress(OSError):
                if 0 < size < _LARGEST_INPUT and is_input(path.read_bytes()):
                    yield path

    def named_like_inputs() -> Iterator[Path]:  # whatever they hold
        for path, _ in islice(walk([*bases], set()), _MOST_ENTRIES):
            shown = os.path.relpath(path, here)
            if _DATA_NAME.fullmatch(shown) and any(path.suffix in text for text in own):
                yield path

    guesses = [*mentioned(own), *islice(inputs(), 6), *mentioned(list(sources.values()))]
    guesses += islice(named_like_inputs(), 4)
    guesses.sort(key=lambda path: bool(_UNLIKELY.search(path.name)))
    paths = [here / name for name in missing_files(complaints)] + guesses
    served = (path for path in paths if not os.path.isdir(path) and path not in named)
    return list(dict.fromkeys(os.path.relpath(path, here) for path in served))


def missing_files(complaints: str) -> list[str]:
    """Return the files that a program says it cannot open.

    >>> missing_files("FileNotFoundError: [Errno 2] No such file or directory: 'my input'")
    ['my input']
    """
    names: list[str] = []
    for line in filter(_COMPLAINT.search, complaints[-20_000:].splitlines()):
        quoted = [name for name in _QUOTED.findall(line) if name == name.strip()]
        names += quoted or filter(_DATA_NAME.fullmatch, _PATH.findall(line))
    return [name for name in names if Path(name).suffix.lower() not in _SUFFIXES]


def absolute_input(program: Program, complaints: str) -> str | None:
    """Return a data file that the program names by its full path, where no copy can go."""
    sources = texts(program)
    names = [name for path in _named(program) for name in _file_names(sources.get(path, ""))]
    paths = (name for name in names if os.path.isabs(name) and _DATA_NAME.fullmatch(name))
    return next((path for path in paths if path in complaints or os.path.isfile(path)), None)


def pasted_input(program: Program, pattern: str) -> str | None:
    """Return the place in the program's source that holds what looks like an input."""
    named, stems = _named(program), {Path(word).stem.lower() for word in program.words}
    sources = {
        path: text
        for path, text in texts(program).items()
        if not named or path in named or path.stem.lower() in stems or "\0" in _text(named[0])
    }
    sources = dict(sorted(sources.items(), key=lambda source: "\0" in source[1]))
    for path, text in [*sources.items(), (None, " ".join(program.words))]:
        if found := re.search(pattern, text):
            if not path:
                return "the command"
            line = text.count("\n", 0, found.start()) + 1
            name = printable(os.path.relpath(path, program.scratch.here))
            return name if "\0" in text else f"{name}, line {line}"
    return None


def confined(programs: Mapping[str, Program]) -> dict[str, Program]:
    """Return the programs as run in one copy of the current folder, with all that they name."""
    here = Path(next(iter(programs.values())).scratch.here)
    files, folders, changed, builds_itself = [], [here], {}, False
    for role, program in programs.items():
        words, moved = list(program.words), []
        for index, word in enumerate(words):
            path = Path(os.path.normpath(here / word))
            if not os.path.exists(path) or (not index and not os.path.dirname(word)):
                continue
            is_installed = os.path.isabs(word) and (program.source or _is_installed(path))
            if is_installed or any(map(is_environment, path.parents)):
                words[index] = str(path)
            elif not os.path.isabs(word) or path.is_relative_to(here):
                folders.append(path if path.is_dir() else path.parent)
                files += [str(path)] * path.is_file()
                if os.path.isabs(word):
                    words[index] = str(path)
                    moved.append(index)
        changed[role] = program._replace(words=tuple(words), moved=tuple(moved))
        builds_itself |= not _named(program) and _is_project(here)  # such as `cargo run`
    scripts = [each for each in programs.values() if not each.source]
    read = {path: text for each in scripts for path, text in texts(each).items()}
    levels_up = max(
        map(_levels_up, ["", *(" ".join(each.words) for each in scripts), *read.values()])
    )
    folders += [above for folder in folders for above in folder.parents[:levels_up]]
    folders += filter(_is_project, here.parents[:3] if scripts else ())
    outside = dict.fromkeys(str(path) for path in folders if not path.is_relative_to(here))
    scratch = Scratch(str(here), (*files,), (*outside,), room=WHOLE if builds_itself else NEAREST)
    return {role: program._replace(scratch=scratch) for role, program in changed.items()}


def served_as(program: Program, name: str) -> Program:
    """Return the program with the input under this name."""
    scratch, here = program.scratch, Path(program.scratch.here)
    wanted = Path(os.path.normpath(here / name))
    if os.path.isabs(name) or wanted.is_dir() or name.endswith(("/", os.sep)):
        raise InputError(
            "--input-name must be the relative path of a file, such as input.txt, "
            f"not '{printable(name)}'"
        )
    beside = {  # scripts elsewhere, which look for the input in their own folder
        index: Path(word)
        for index, word in enumerate(program.words)
        if index and index not in program.moved and os.path.isabs(word) and os.path.isfile(word)
        if wanted.is_relative_to(os.path.dirname(word))
    }
    folders = [*(path.parent for path in beside.values()), wanted.parent]
    scratch = scratch._replace(
        named=(*scratch.named, *map(str, beside.values())),
        nearby=(*scratch.nearby, *(str(each) for each in folders if not each.is_relative_to(here))),
    )
    return program._replace(scratch=scratch, input_name=name, moved=(*program.moved, *beside))


def lacks_something(complaints: str) -> bool:
    """Tell whether a program says that it cannot find a file or a module."""
    return bool(_COMPLAINT.search(complaints) or "No module named" in complaints)


def _is_installed(path: Path) -> bool:
    """Tell an interpreter or a tool, which works only where it is, even below the user's folder."""
    return path.parent.name in ("bin", "shims") or str(path) == sys.executable


def _is_project(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in _PROJECT_FILES)


def _named(program: Program) -> list[Path]:
    """Return the user's own files among the words of the command."""
    if program.source:
        return [Path(program.source)]
    first, *rest = program.words
    paths = [Path(os.path.normpath(Path(program.scratch.here, word))) for word in (first, *rest)]
    installed = not os.path.dirname(first) or any(map(os.path.isfile, paths[1:]))
    installed = installed and (os.path.isabs(first) or not os.path.dirname(first))
    return [
        path
        for path in paths[installed:]
        if os.path.isfile(path) and not any(map(is_environment, path.parents))
    ]


def _text(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        return file.read(1_000).decode("latin-1")
    return ""


def _file_names(text: str, stems: tuple[str, ...] = STEMS) -> list[str]:
    if "\0" in text:  # C ends each string with a zero, but Rust and Go run them together
        joined = rf"(?:inputs?/)?(?:{'|'.join(stems)})\w{{0,9}}\.(?:txt|in)"
        strings = re.findall(rf"(?<=\0)[\w./-]{{2,200}}(?=\0)|{joined}", text)
        return list(filter(_DATA_NAME.fullmatch, strings))
    bare = [name for name in _PATH.findall(text) if name.endswith((".txt", ".in"))]
    names = [*filter(_DATA_NAME.fullmatch, [*_QUOTED.findall(text), *bare]), *_OPENED.findall(text)]
    # "/input.txt" is usually the end of a path that starts with the script's folder.
    return [name[1:] if name.rfind("/") == 0 else name for name in names if "/dev/" not in name]


def _levels_up(text: str) -> int:
    """Return how many folders up a source file seems to reach.

    >>> _levels_up("sys.path.append('../..')"), _levels_up("Path(__file__).parent.parent / 'a'")
    (2, 1)
    >>> _levels_up("print('wait...'); for i in 0..9")
    0
    """
    if "\0" in text:
        return max((found.count("..") for found in re.findall(r"\0(?:\.\./)+", text)), default=0)
    levels_up = [
        found.count("..") for found in re.findall(r"""(?:(?<![\w.])\.\.[/\\"', ]+)+""", text)
    ]
    for found in _PARENTS.finditer(text):
        levels_up.append(int(found[1] or len(re.findall("parent|dirname", found[0])) - 1))
    return max(levels_up, default=0)
