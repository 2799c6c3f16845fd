"""A file is saved whole or not at all, and never onto an input."""

import gzip
import os
import subprocess
import sys

import pytest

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
