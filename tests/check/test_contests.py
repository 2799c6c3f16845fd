"""Source files, samples, checkers and interactors are taken as judges and their tools have them."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from support import unriddle_command

import unriddle

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc, or Linux's large stacks")

DOUBLE = "sh -c 'read n; echo $((n * 2))'"
SOURCES = {
    "a.c": """#include <stdio.h>
        long f(long n) { volatile char pad[64] = {0}; return n ? f(n - 1) + 2 + pad[0] : 0; }
        int main() { long n; scanf("%ld", &n); printf("%ld\\n", f(n) * ONLINE_JUDGE); }""",
    "a.cpp": """#include <cstdio>
        int main() { long n; scanf("%ld", &n); printf("%ld\\n", 2 * n * ONLINE_JUDGE); }""",
    "1 a.rs": """fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
        println!("{}", 2 * line.parse::<i64>().unwrap()); }""",
    "a.java": """class Helper { static long f(long n) { return n > 0 ? f(n - 1) + 2 : 0; } }
        public class Solution { public static void main(String[] words) {
        System.out.println(Helper.f(new java.util.Scanner(System.in).nextLong())); } }""",
    "a.go": """package main
        import "fmt"
        func main() { var n int; fmt.Scan(&n); fmt.Println(2 * n) }""",
    "a.js": """const f = (n) => (n ? f(n - 1) + 2 : 0);
        console.log(f(Number(require("fs").readFileSync(0, "utf8"))));""",
    "a.py": "print(2 * int(input()))",
}
TOOLS = {"c": "cc", "cpp": "c++", "rs": "rustc", "java": "javac", "go": "go", "js": "node"}


@pytest.fixture(autouse=True)
def cache(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/unriddle/builds"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())


def script(name, text):
    write({name: f"#!/bin/sh\n{text}\n"})
    Path(name).chmod(0o755)
    return f"./{name}"


@linux
@pytest.mark.parametrize("name", SOURCES)
def test_a_source_file_is_built_as_a_judge_would(name):
    if not shutil.which(TOOLS.get(name.partition(".")[2], "sh")):
        pytest.skip("its compiler is not installed")
    write({name: SOURCES[name]})
    assert unriddle.check(name, text="500000\n", against=DOUBLE)
    assert os.listdir() == [name]


def test_a_build_is_kept_until_its_source_or_a_header_changes(cache):
    source = '#include <stdio.h>\n#include "my lib.h"\nint main() { getchar(); puts(ANSWER); }'
    write({"a.c": source, "my lib.h": '#define ANSWER "2"'})
    assert all(unriddle.check("a.c", text="1\n", against=DOUBLE) for _ in range(2))
    assert len(os.listdir(cache)) == 1
    write({"my lib.h": '#define ANSWER "3"'})
    assert unriddle.check("a.c", text="1\n", against=DOUBLE).output == b"3\n"
    write({"a.c": source.replace("ANSWER", '"4"')})
    assert unriddle.check("a.c", text="1\n", against=DOUBLE).output == b"4\n"


def test_a_build_runs_from_a_folder_that_holds_the_cache_and_python(monkeypatch, tmp_path):
    write({"a.c": SOURCES["a.c"], "a.py": SOURCES["a.py"]})
    program, reference = Path("a.c").absolute(), Path("a.py").absolute()
    monkeypatch.chdir(tmp_path.anchor)
    assert unriddle.check(program, text="1\n", against=reference)


def test_a_build_that_cannot_be_made_is_explained(cache, monkeypatch):
    write({"a.c": "int main() {\n return lost; }"})
    with pytest.raises(unriddle.InputError, match=r"a\.c does not compile:\n +a\.c:2:.*lost"):
        unriddle.check("a.c", text="1\n", against=DOUBLE)
    assert not os.listdir(cache)
    monkeypatch.setenv("CC", "no-such-cc")
    with pytest.raises(unriddle.InputError, match="needs no-such-cc, but that is not installed"):
        unriddle.check("a.c", text="1\n", against=DOUBLE)


@linux
def test_a_sanitisers_report_is_a_fault():
    body = 'int n; scanf("%d", &n); volatile int hash = n * 100000007; printf("%d", 2 * n);'
    write({"a.c": f"#include <stdio.h>\nint main() {{ {body} }}"})
    options = {"against": DOUBLE, "generator": "echo", "runs": 24}
    assert unriddle.check("a.c", **options)
    report = unriddle.check("a.c", sanitize=True, **options)
    assert (report.verdict, report.input) == ("crash", b"22\n")
    assert "runtime error: signed integer overflow" in str(report)


def test_a_program_that_reads_and_writes_files_is_heard():
    write({"input.txt": "1\n", "output.txt": "2\n"})
    template = "exec < input.txt > output.txt; read n; echo $((n * 2 + (n == 3)))"
    report = unriddle.check(script("a", template), against=DOUBLE, generator="echo", runs=5)
    assert (report.input, report.output) == (b"3\n", b"7\n")
    assert Path("output.txt").read_text() == "2\n"


CPH = json.dumps({"tests": [{"input": "1", "output": "2"}, {"input": "3\r\n", "output": "7\r\n"}]})


@pytest.mark.parametrize(
    "names",
    [
        ("test/sample-2.in", "test/sample-2.out", "test/sample-10.in", "test/sample-10.out"),
        ("test/sample/1.in", "test/sample/1.ans", "test/secret/a/1.in", "test/secret/a/1.ans"),
        ("test/in/a.in", "test/out/a.out", "test/in/b.in", "test/out/b.out"),
        ("test/in1.txt", "test/ans1.txt", "test/input2.txt", "test/output2.txt"),
    ],
)
def test_samples_bring_their_answers(names):
    write(dict(zip(names, ["\ufeff1\r\n", "\ufeff2\r\n", "3\n", "7\n"], strict=True)))
    for samples in ("test", names):
        report = unriddle.check(DOUBLE, samples=samples)
        assert (report.inputs, report.input, report.expected) == (1, b"3\n", b"7\n")


def test_cphs_tests_are_those_of_the_source_file():
    write({"a.py": SOURCES["a.py"], ".cph/.a.py_1f.prob": CPH, ".cph/.b.py_2e.prob": "{"})
    run = unriddle_command("check", ".", "--", "a.py")
    assert (run.returncode, run.stdout[:28]) == (1, "Wrong answer on cph's test 2")
    assert "name one .prob file" in unriddle_command("check", ".cph", "--", "cat").stderr
    assert "as cph saves it" in unriddle_command("check", ".cph", "--", "b.py").stderr


def test_every_sample_that_fails_is_named():
    write({f"{n}.{end}": f"{n}\n" for n in range(3) for end in ("in", "out")})
    report = unriddle.check(DOUBLE, samples=".")
    assert "of 3:\n    1.in: Wrong answer\n    2.in: Wrong answer" in str(report)
    assert unriddle.check("cat", samples=".", against=DOUBLE).culprit == "reference"
    with pytest.raises(unriddle.InputError, match=r"1\.in is an input"):
        unriddle.check(DOUBLE, samples=".", save="1.in")


def test_a_sample_keeps_its_answer_beside_a_copy_without_one():
    write({"1.in": "1\n", "2.in": "1\n", "2.out": "2\n"})
    report = unriddle.check("cat", samples=".")
    assert (report.verdict, "flaky" in str(report)) == ("wrong", False)


def test_an_input_without_an_answer_is_only_run():
    write({"big.in": "1000000\n"})
    run = unriddle_command("check", "big.in", "--", "cat")
    assert (run.returncode, "The output was not checked" in run.stdout) == (0, True)


def test_the_compilers_a_out_is_no_answer():
    write({"a.in": "1\n", "a.out": "\x7fELF\0"})
    assert unriddle.check(DOUBLE, samples="a.in", against=DOUBLE)


# Each accepts an output that is at least the answer.
CHECKERS = {
    "testlib": 'read a < "$2"; read b < "$3"; [ $a -ge $b ] || { echo too few >&2; exit 1; }',
    "Kattis": 'read a; read b < "$2"; [ $a -ge $b ] && exit 42\n'
    'echo too few > "$3"judgemessage.txt; exit 43',
    "testlib's order, Kattis's statuses": 'read a < "$2"; [ -f "$3" ] && read b < "$3"\n'
    "[ $a -ge ${b:-0} ] && exit 42; echo too few; exit 43",
    "points": 'read a < "$2"; echo "points $a.0 so far" >&2; exit 7',
    "partial": 'read a < "$2"; read b < "$3"; [ $a -ge $b ] ||'
    ' echo "partially correct (0) few" >&2',
    "score": 'read a; echo $a > "$3"score.txt; exit 42',
}


@pytest.mark.parametrize("kind", CHECKERS)
def test_checkers(kind):
    options = {"checker": script("checker", CHECKERS[kind]), "generator": "echo", "runs": 3}
    assert unriddle.check(DOUBLE, against="cat", **options)
    report = unriddle.check("cat", against=DOUBLE, **options)
    assert (report.verdict, report.input) == ("wrong", b"1\n")
    assert "few" in str(report) or "1 points, where the expected output has 2" in str(report)


@pytest.mark.parametrize(
    "text", ['read a < "$2"; [ "$a" = 8 ] && exit 42; exit 43', "read a; exit $((43 - (a == 8)))"]
)
def test_a_checker_is_shown_an_empty_output_and_not_the_answer(text):
    write({"1.in": "4\n", "1.ans": "8\n"})
    report = unriddle.check("sh -c 'read n'", samples="1.in", checker=script("checker", text))
    assert report.verdict == "silent"


def test_a_message_about_points_is_no_score():
    checker = script("checker", "echo points 1 and 2 are fine >&2")
    assert unriddle.check("cat", text="4\n", checker=checker)


@pytest.mark.parametrize(
    ("role", "source", "verdict"),
    [
        ("checker", "def f(:", "broken"),
        ("interactor", "def f(:", "broken"),
        ("interactor", "int('x')", "broken"),
        ("interactor", "print('x'); input(); lost", "broken"),
        ("interactor", "print('x'); int(input())", "wrong"),
    ],
)
def test_a_scripts_crash_is_told_from_a_rejection(role, source, verdict):
    write({"tool.py": source})
    report = unriddle.check("cat", text="4\n", **{role: "tool.py"})
    assert (report.verdict, report.culprit) == (verdict, role if verdict == "broken" else None)
    assert "unriddle-" not in str(report)


def test_a_saved_input_gets_no_stale_answer():
    write({"t/1.in": "1\n", "t/1.ans": "2\n"})
    assert not unriddle.check("cat", text="4\n", against=DOUBLE, save="t/1.in")
    assert unriddle.check(DOUBLE, samples="t")
    assert Path("t/1.ans.~1~").read_text() == "2\n"


def test_a_checker_needs_no_reference():
    checker = script("checker", 'read n < "$1"; read a < "$2"; [ $a = $n ]')
    assert unriddle.check(DOUBLE, checker=checker, generator="echo", runs=3).input == b"1\n"


@pytest.mark.parametrize("status", [0, 43])
def test_a_kattis_validator_approves_with_42_alone(status):
    validator = script("valid", f"read n; [ $n -lt 2 ] && exit 42; exit {status}")
    report = unriddle.check("cat", against="cat", validator=validator, generator="echo", runs=3)
    assert (report.culprit, report.input) == ("validator", b"2\n")


ASKS = (
    'read n < "$1"; echo $n; read a; [ "$a" = $((n * 2)) ] && exit {0}; echo "not $a" {2}; exit {1}'
)
INTERACTORS = {
    "testlib": ': > "$2" || exit 3; ' + ASKS.format(0, 1, ">&2"),
    "Kattis": ASKS.format(42, 43, '> "$3"judgemessage.txt'),
}


def interact(command, kind="testlib", **options):
    interactor = script("judge", INTERACTORS.get(kind, kind))
    return unriddle.check(command, text="4\n", interactor=interactor, **options)


@pytest.mark.parametrize("kind", INTERACTORS)
def test_an_interactor_judges_and_the_dialogue_is_shown(kind):
    assert interact(DOUBLE, kind, generator="echo", runs=3)
    report = interact("sh -c 'read n; echo $n; sleep 99'", kind)
    assert report.verdict == "wrong"
    assert "    interactor: 4\n    program:    4\nThe judge: not 4" in str(report)


@pytest.mark.parametrize(
    ("program", "verdict"),
    [
        ("read n; exit 5", "crash"),
        ("read n; echo 8; exit 5", "crash"),
        ("read n; echo 8; sleep 99", "slow"),
        ("read n", "silent"),
    ],
)
def test_whichever_goes_wrong_first_gives_the_verdict(program, verdict):
    limit = 1 if verdict == "slow" else 60
    assert interact(["sh", "-c", program], time_limit=limit).verdict == verdict


def test_an_interactors_fault_is_its_own():
    assert interact(DOUBLE, "kill -SEGV $$").culprit == "interactor"


def test_a_checker_reads_what_a_testlib_interactor_wrote():
    relays = 'cat "$1"; read a; echo $a > "$2"'
    checker = script("checker", CHECKERS["testlib"])
    assert interact(DOUBLE, relays, checker=checker, against=DOUBLE)
    assert interact("head -n 1", relays, checker=checker, against=DOUBLE).verdict == "wrong"


@linux
@pytest.mark.parametrize(
    ("then", "cause"),
    [("print(8)", "A flush is missing"), ("print(end='8', flush=True)", "not end in a newline")],
)
def test_a_deadlock_is_named_with_its_cause(then, cause):
    write({"a.py": f"import sys\nsys.stdin.readline(); {then}; sys.stdin.readline()"})
    report = interact("a.py")
    assert report.verdict == "deadlock"
    assert cause in str(report)


def test_a_program_that_sleeps_is_in_no_deadlock():
    assert interact("sh -c 'read n; sleep 1.5; echo 8'", "Kattis")
