"""Find sample inputs and their answers, as oj, Kattis, cph and others lay them out."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from unriddle._base.errors import InputError, printable
from unriddle._base.limits import MAX_INPUT_BYTES, in_units
from unriddle._stress.scratch import walk

_INPUT_NAME = re.compile(r".+\.in|in(?:put)?[_-]?\d+(?:\.txt)?")
_ANSWER_WORDS = ("ans", "answer", "expected", "out", "output")
_NOT_TESTS = ("invalid_input", "invalid_inputs", "invalid_output", "valid_output")  # Kattis's


class Sample(NamedTuple):
    origin: str  # in words
    data: bytes
    answer: bytes | None = None
    files: tuple[str, ...] = ()  # that it came from: the input's, then any answer's


def find_samples(paths: Iterable[str], source: str) -> list[Sample]:
    """Return the samples in files and folders. `source` picks one of cph's problems."""
    files = [file for path in paths for file in _inputs(Path(path), source)]
    answers = {file: answer_file(file) for file in files}
    # `test/*` names the answers too, and Kattis may keep both an .ans and an .out.
    taken = {each for file in files for each in _answer_names(file)}
    samples = []
    for file, answer in answers.items():
        if file.suffix == ".prob":
            samples += _from_cph(file)
        elif file not in taken:
            names = tuple(str(each) for each in (file, answer) if each)
            samples.append(Sample(printable(str(file), 300), _read(file), _read_any(answer), names))
    return samples


def is_sample(path: str) -> bool:
    """Tell whether a path is plainly a contest's sample, or a folder of them."""
    file = Path(path)
    return file.is_dir() or file.suffix == ".prob" or (file.is_file() and bool(answer_file(file)))


def answer_file(file: Path) -> Path | None:
    """Return the file that holds an input's answer. The compiler's `a.out` is none."""
    for answer in _answer_names(file):
        if answer.is_file():
            with answer.open("rb") as opened:
                if b"\0" not in opened.read(1_000):
                    return answer
    return None


def _answer_names(file: Path) -> Iterator[Path]:
    if file.suffix == ".in":
        yield from (file.with_suffix(suffix) for suffix in (".ans", ".out"))
        if file.parent.name == "in":
            yield file.parent.with_name("out") / f"{file.stem}.out"
    elif _INPUT_NAME.fullmatch(file.name):
        yield from (file.with_name(re.sub("^in(put)?", word, file.name)) for word in _ANSWER_WORDS)


def _inputs(path: Path, source: str) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [file for file, _ in walk([path], set()) if file.is_file()]
    found = [file for file in files if _INPUT_NAME.fullmatch(file.name)]
    found = [file for file in found if not set(file.relative_to(path).parts) & {*_NOT_TESTS}]
    problems = [each for folder in (path, path / ".cph") for each in folder.glob("*.prob")]
    own = [each for each in problems if each.name.startswith(f".{os.path.basename(source)}_")]
    if not (own or found) and len(problems) > 1:
        raise InputError(
            f"{printable(str(path), 300)} holds cph's tests of {len(problems)} problems, and none "
            f"is for {printable(source)}; name one .prob file"
        )
    if not (found := own or found or problems):
        raise InputError(
            f"{printable(str(path), 300)} holds no samples: no *.in, input1.txt or cph's .prob"
        )
    return sorted(found, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))


def _from_cph(file: Path) -> list[Sample]:
    shown = printable(str(file), 300)
    try:
        tests = [(t["input"], t["output"]) for t in json.loads(_read(file))["tests"]]
        pairs = [(_as_judged(data.encode()), _as_judged(answer.encode())) for data, answer in tests]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{shown} is not a problem as cph saves it") from None
    if not pairs:
        raise InputError(f"{shown} holds no tests")
    return [
        Sample(
            f"cph's test {number}", data.removesuffix(b"\n") + b"\n", answer or None, (str(file),)
        )
        for number, (data, answer) in enumerate(pairs, 1)
    ]


def _read_any(file: Path | None) -> bytes | None:
    return _read(file) if file else None


def _read(file: Path) -> bytes:
    shown = printable(str(file), 300)
    try:
        with file.open("rb") as opened:
            data = opened.read(MAX_INPUT_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{shown}: no such file") from None
    except OSError as error:
        raise InputError(f"{shown}: cannot be read: {error.strerror}") from None
    if len(data) > MAX_INPUT_BYTES:
        raise InputError(f"{shown} is over the limit of {in_units(MAX_INPUT_BYTES)}")
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise InputError(f"{shown} is in UTF-16, which no judge uses; save it as UTF-8")
    return _as_judged(data)


def _as_judged(data: bytes) -> bytes:
    """Undo what an editor on Windows adds."""
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
