"""A pipe is read like a file, and one that stalls keeps to the time limit."""

import gzip
import os
from threading import Thread

import pytest

from unriddle import LimitError
from unriddle.engines.linear import Model

pytestmark = pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
TEXT = b"Maximize\n x\nSubject To\n c: x <= 4\nEnd\n"


@pytest.fixture
def pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    return tmp_path / "pipe"


@pytest.mark.parametrize("data", [TEXT, gzip.compress(TEXT)], ids=["plain", "gzipped"])
@pytest.mark.parametrize("time_limit", [0, 60])
def test_a_pipe_whose_writer_comes_later(pipe, data, time_limit):
    writer = Thread(target=pipe.write_bytes, args=[data])
    writer.start()
    assert Model.read(pipe, time_limit=time_limit).optimize().objective == 4
    writer.join()


@pytest.mark.parametrize("read", [Model.read, Model().verify], ids=["model", "certificate"])
@pytest.mark.parametrize("sent", [None, b"", b"% a start\nVER", gzip.compress(TEXT, mtime=0)[:15]])
def test_a_pipe_that_stalls(pipe, read, sent):
    with open(os.devnull if sent is None else pipe, "r+b", 0) as writer:
        writer.write(sent or b"")
        with pytest.raises(LimitError, match="time limit"):
            read(pipe, time_limit=0.05)
