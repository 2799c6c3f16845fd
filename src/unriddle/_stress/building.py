"""Turn a source file into a command, building it as a judge would, once."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from unriddle._base.errors import InputError, printable
from unriddle._stress.process import STACK_BYTES
from unriddle._stress.program import Program

_KEPT_BUILDS = 200
_BUILD_SECONDS = 300
_ERROR_LINES = 20
_BINARY = "program.exe" if os.name == "nt" else "program"
_MAIN_METHOD = re.compile(rb"(?s)(?=.*\x00\x04main).*\(\[Ljava/lang/String;\)V")


class Language(NamedTuple):
    name: str
    compilers: tuple[str, ...]  # the first that is installed is used
    flags: str
    sanitising: str = ""  # more flags, on request
    compiler_variable: str = ""
    flags_variable: str = ""


_SANITISERS = "-g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"
_C = Language("C", ("gcc", "cc", "clang"), "-O2 -DONLINE_JUDGE", _SANITISERS, "CC", "CFLAGS")
_CPP = Language(
    "C++",
    ("g++", "c++", "clang++"),
    "-O2 -std=gnu++20 -DONLINE_JUDGE",
    f"{_SANITISERS} -D_GLIBCXX_ASSERTIONS",
    "CXX",
    "CXXFLAGS",
)
_RUST = Language(
    "Rust",
    ("rustc",),
    "-O --edition 2021 --crate-name program --cfg ONLINE_JUDGE",
    "-C overflow-checks=on -C debug-assertions=on",
    flags_variable="RUSTFLAGS",
)
_GO = Language("Go", ("go",), "build")
_JAVA = Language("Java", ("javac",), "-encoding UTF-8")
_LANGUAGES = {".c": _C, ".rs": _RUST, ".go": _GO, ".java": _JAVA}
_LANGUAGES |= dict.fromkeys([".cpp", ".cc", ".cxx", ".c++", ".C"], _CPP)


def is_compiled(program: Program) -> bool:
    return Path(program.words[0]).suffix in _LANGUAGES and os.path.isfile(program.words[0])


def runnable(program: Program, tell: Callable[[str], None], sanitize: bool = False) -> Program:
    """Return the program with a source file, if it starts with one, built or interpreted."""
    name, *arguments = program.words
    source = Path(name)
    language = _LANGUAGES[source.suffix] if is_compiled(program) else None
    if sanitize and language not in (_C, _CPP, _RUST, _JAVA):
        tell(f"{printable(name)} is not C, C++, Rust or Java source, so it gets no sanitisers")
    if not language:
        return program._replace(words=(*_interpreter(name), *program.words))
    folder = _built(source, language, sanitize, tell)
    words = [str(folder / _BINARY)]
    if language is _JAVA:
        words = [_installed(name, "Java", ("java",)), f"-Xss{STACK_BYTES}", "-DONLINE_JUDGE=true"]
        words += ["-XX:+UseSerialGC", "-XX:-UsePerfData", *["-ea"] * sanitize]
        words += ["-cp", str(folder), _main_class(source, folder)]
    return program._replace(words=(*words, *arguments), source=os.path.abspath(source))


def _interpreter(script: str) -> list[str]:
    """Return the words that go before a script. A Python of its #! line is preferred to ours."""
    if not script.endswith((".py", ".js", ".mjs", ".cjs")) or not os.path.isfile(script):
        return []
    with open(script, errors="replace") as file:
        first_line = file.readline(200)
    named = re.match(r"#! *(?:\S*/env +)?(\S*(?:python|pypy|node)[\d.]*)\s*$", first_line)
    if first_line.startswith("#!") and not named and os.access(script, os.X_OK) and "/" in script:
        return []
    if script.endswith(".py"):
        return [named[1] if named and shutil.which(named[1]) else sys.executable]
    return [_installed(script, "JavaScript", ("node", "nodejs")), *_node_stack()]


def _node_stack() -> list[str]:
    # Node trusts this figure, so it is given only where the stack really is that large.
    return [f"--stack-size={STACK_BYTES // 2_048}"] if sys.platform == "linux" else []


def _installed(source: str, language: str, names: tuple[str, ...]) -> str:
    if found := next(filter(None, map(shutil.which, names)), None):
        return os.path.abspath(found)
    raise InputError(
        f"{printable(source)} is {language}, which needs {printable(names[0])}, "
        "but that is not installed or not on the PATH"
    )


def _built(source: Path, language: Language, sanitize: bool, tell: Callable[[str], None]) -> Path:
    """Return the folder of a build whose compiler, flags, source and headers are all today's."""
    chosen = _words_of(language.compiler_variable)
    compiler = _installed(str(source), language.name, tuple(chosen[:1]) or language.compilers)
    command = [compiler, *chosen[1:], *language.flags.split()]
    command += language.sanitising.split() * sanitize + _words_of(language.flags_variable)
    recipe = [command, os.stat(compiler).st_mtime_ns, os.getcwd(), str(source), _digest(source)]
    key, cache = sha256(json.dumps(recipe).encode()).hexdigest()[:32], _cache()
    for folder in cache.glob(f"{key}-*"):
        with suppress(OSError, ValueError):
            uses = json.loads((folder / "uses.json").read_text())
            if all(_digest(Path(path)) == digest for path, digest in uses.items()):
                os.utime(folder)
                return folder
    tell(f"building {printable(str(source))}")
    folder = Path(mkdtemp(prefix=f"{key}-", dir=cache))
    try:
        uses = {path: _digest(Path(path)) for path in _compile(source, language, command, folder)}
        (folder / "uses.json").write_text(json.dumps(uses))  # last, since it marks a whole build
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    with suppress(OSError):
        for old in sorted(cache.iterdir(), key=os.path.getmtime)[:-_KEPT_BUILDS]:
            shutil.rmtree(old)
    return folder


def _compile(source: Path, language: Language, command: list[str], folder: Path) -> list[str]:
    """Build into the folder, and return the other files of the user's that went into it."""
    binary, rule = str(folder / _BINARY), folder / "program.d"
    path = os.path.join(os.curdir, source) if str(source).startswith("-") else str(source)
    if language is _JAVA:  # a judge names the file after its public class
        text = source.read_bytes()
        public = re.search(rb"(?m)^\s*public\s+(?:final\s+)?class\s+(\w+)", text)
        path = str(folder / f"{public[1].decode() if public else 'Main'}.java")
        Path(path).write_bytes(text)
        rest = ["-d", str(folder), "-sourcepath", str(source.parent), path]
    elif language is _GO:
        rest = ["-o", binary, path]
    elif language is _RUST:
        rest = [f"--emit=link={binary},dep-info={rule}", path]
    else:
        rest = ["-MMD", "-MF", str(rule), "-o", binary, path, "-lm", "-pthread"]
    try:
        build = subprocess.run(
            [*command, *rest],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_BUILD_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{printable(str(source))} took {_BUILD_SECONDS} s to build") from None
    if build.returncode:
        lines = build.stdout.decode(errors="replace").replace(path, str(source)).splitlines()
        first = next((at for at, line in enumerate(lines) if re.search(r"\berror\b", line)), 0)
        shown = (printable(each.expandtabs(), 240) for each in lines[first:][:_ERROR_LINES])
        raise InputError("\n    ".join([f"{printable(str(source))} does not compile:", *shown]))
    if language is _JAVA:
        siblings = (source.with_name(f"{each.stem}.java") for each in folder.glob("*.class"))
        return [str(each) for each in siblings if each.is_file()]
    if language is _GO:
        return []
    needs = os.fsdecode(rule.read_bytes()).replace("\\\n", " ").splitlines()[0].partition(": ")[2]
    names = re.findall(r"(?:\\ |\S)+", needs)  # in the syntax of a Makefile
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", name) for name in names]


def _main_class(source: Path, folder: Path) -> str:
    mains = [path for path in folder.rglob("*.class") if _MAIN_METHOD.match(path.read_bytes())]
    if not mains:
        raise InputError(f"{printable(str(source))} has no class with a main method")
    public = next(folder.glob("*.java")).stem
    main = min(mains, key=lambda path: (path.stem != public, path.stem != source.stem, path))
    return ".".join(main.relative_to(folder).with_suffix("").parts)


def _words_of(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise InputError(f"${variable} cannot be split into words: {str(error).lower()}") from None


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


def _cache() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    cache = Path(home, "unriddle", "builds").absolute()
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    return cache
