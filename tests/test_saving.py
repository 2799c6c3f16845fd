"""A file is saved whole or not at all, and never onto an input."""

import gzip
import os
import signal
import subprocess
import sys
from functools import partial

import pytest
from support import PUBLISHED, unriddle_command

import unriddle
from unriddle import InputError
from unriddle._base.saving import Discard, saving

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and devices")


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "file.txt"
    path.write_text("earlier")
    return path


@pytest.mark.parametrize("name", ["file", "file.gz", "FILE.GZ"])
@pytest.mark.parametrize("content", ["café", "café".encode()])
def test_text_and_bytes_are_saved_and_gzipped_by_name(tmp_path, name, content):
    with saving(tmp_path / name, inputs=[], binary=isinstance(content, bytes)) as file:
        file.write(content)
    data = (tmp_path / name).read_bytes()
    assert (gzip.decompress(data) if "." in name else data) == "café".encode()
    assert b"unriddle" not in data
    assert os.listdir(tmp_path) == [name]


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError, Discard])
def test_a_block_that_fails_leaves_the_earlier_file_and_no_draft(earlier, error):
    escaped = None
    try:
        with saving(earlier, inputs=[]) as file:
            file.write("half" * 10_000)
            raise error
    except BaseException as caught:
        escaped = type(caught)
    assert escaped is (None if error is Discard else error)
    assert earlier.read_text() == "earlier"
    assert os.listdir(earlier.parent) == [earlier.name]


@posix_only
def test_an_input_is_refused_by_any_name(earlier):
    folder = earlier.parent
    (folder / "soft").symlink_to(earlier)
    (folder / "hard").hardlink_to(earlier)
    with earlier.open() as stream:
        for name in (earlier, folder / "soft", folder / "hard", stream.fileno()):
            refusal = pytest.raises(InputError, match="is an input")
            with refusal, saving(earlier, inputs=[None, "missing", name]):
                pass
    assert earlier.read_text() == "earlier"


@posix_only
def test_a_link_and_the_permissions_are_kept(earlier):
    link = earlier.with_name("link")
    link.symlink_to(earlier)
    earlier.chmod(0o600)
    with saving(link, inputs=[]) as file:
        assert os.fstat(file.fileno()).st_mode & 0o777 == 0o600
        file.write("later")
    assert link.is_symlink()
    assert (earlier.read_text(), earlier.stat().st_mode & 0o777) == ("later", 0o600)


@pytest.mark.parametrize("name", ["missing/file", "missing/", "."])
def test_a_bad_path_fails_before_the_work_and_is_named(tmp_path, name):
    path = f"{tmp_path}/{name}"
    with pytest.raises(OSError) as caught, saving(path, inputs=[]):  # noqa: PT011
        pytest.fail("the work began")
    assert caught.value.filename == path


@posix_only
def test_standard_output_that_appends_to_a_file_is_not_replaced(earlier):
    code = (
        "from unriddle._base.saving import saving\n"
        "with saving('/dev/stdout', inputs=[]) as file: file.write(', later')"
    )
    with earlier.open("a") as log:
        subprocess.run([sys.executable, "-c", code], stdout=log, check=True)
    assert earlier.read_text() == "earlier, later"


def nearly_full_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, 2_000))


@posix_only
@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("draw bricks 1,0,1~1,2,1 -o", "out.png"),
        ("draw marbles 1,2,3 -o", "out.gif"),
        ("explore marbles 1,2,3 -o", "out.html"),
        ("census --shape 2x2 --all --plot", "out.svg"),
    ],
)
def test_a_full_disk_leaves_the_earlier_output(tmp_path, words, name):
    import matplotlib.font_manager  # noqa: F401 (writes its cache while there is room)

    path = tmp_path / name
    path.write_text("earlier")
    run = unriddle_command(*words.split(), path, preexec_fn=nearly_full_disk)
    assert run.returncode == 2
    assert f"{path}: File too large" in run.stderr
    assert (path.read_text(), os.listdir(tmp_path)) == ("earlier", [name])


@pytest.mark.parametrize(("command", "name"), [("draw", "in.png"), ("explore", "in.html")])
@pytest.mark.parametrize("by_stdin", [False, True])
def test_no_command_replaces_its_input(tmp_path, command, name, by_stdin):
    path = tmp_path / name
    path.write_text(PUBLISHED["bricks"])
    words = [sys.executable, "-m", "unriddle", command, "-" if by_stdin else name, "-o", path]
    with path.open() as stdin:
        stdin = stdin if by_stdin else subprocess.DEVNULL
        run = subprocess.run(words, stdin=stdin, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, path.read_text()) == (2, PUBLISHED["bricks"])
    assert "is an input" in run.stderr


def test_a_figure_that_fails_to_draw_leaves_the_earlier_file(tmp_path):
    figure = unriddle.draw("marbles", "1 2 3")
    figure.savefig(tmp_path / "picture")
    before = (tmp_path / "picture.png").read_bytes()
    figure.text(0, 0, r"$\nonsense$")
    with pytest.raises(ValueError, match="nonsense"):
        figure.savefig(tmp_path / "picture.png", format="svg")
    assert before.startswith(b"\x89PNG")
    assert (tmp_path / "picture.png").read_bytes() == before


SAVING_COMMAND = """
import sys, unriddle._cli as cli
from unriddle._base.saving import saving
def run(*_):
    with saving(sys.argv[1], inputs=[]) as file:
        try:
            print("writing", flush=True)
            file.write(input())
        except KeyboardInterrupt:
            print("tidying", flush=True)
            input()
            print("tidied", flush=True)
            raise
cli._run = run
sys.exit(cli.main())
"""


def start_saving(path, number, handler):
    process = subprocess.Popen(
        [sys.executable, "-c", SAVING_COMMAND, path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=partial(signal.signal, number, handler),
    )
    assert process.stdout.readline() == "writing\n"
    return process


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_unwinds_a_command_though_it_comes_twice(earlier, name):
    number = getattr(signal, name)
    with start_saving(earlier, number, signal.SIG_DFL) as process:
        process.send_signal(number)
        assert process.stdout.readline() == "tidying\n"
        process.send_signal(number)
        assert process.communicate("\n")[0] == "tidied\n"
    assert process.returncode == 128 + number
    assert (earlier.read_text(), os.listdir(earlier.parent)) == ("earlier", [earlier.name])


@posix_only
def test_a_command_under_nohup_goes_on(earlier):
    with start_saving(earlier, signal.SIGHUP, signal.SIG_IGN) as process:
        process.send_signal(signal.SIGHUP)
        process.communicate("later\n")
    assert (process.returncode, earlier.read_text()) == (0, "later")
