"""A pipe is read like a file, and one that stalls keeps to the time limit."""

import gzip
import os
from threading import Thread

import pytest

from unriddle import LimitError
from unriddle._cli import main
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


def wide_model(name_length=1000):
    """Its certificate is more than a pipe holds."""
    model = Model()
    model.set_objective(sum(model.real(f"x{at:0{name_length}}", lower=1) for at in range(200)))
    return model


@pytest.mark.parametrize("name", ["pipe", "pipe.gz"])
def test_a_certificate_goes_whole_through_a_pipe(pipe, name):
    pipe, model, verdicts = pipe.rename(pipe.with_name(name)), wide_model(), []
    reader = Thread(target=lambda: verdicts.append(model.verify(pipe)))
    reader.start()
    model.optimize(certificate=pipe)
    reader.join()
    assert verdicts[0].objective == 200


@pytest.mark.parametrize(("has_reader", "name_length"), [(False, 1), (False, 1000), (True, 1000)])
def test_a_stalled_pipe_takes_only_the_certificate(pipe, monkeypatch, has_reader, name_length):
    def time_is_up(*_):
        monkeypatch.setattr("unriddle._base.limits.monotonic", lambda: float("inf"))

    monkeypatch.setattr("unriddle._base.saving.sleep", time_is_up)
    monkeypatch.setattr("select.select", time_is_up)
    with (
        open(pipe if has_reader else os.devnull, "r+b", 0),
        pytest.warns(RuntimeWarning, match="no certificate.*time limit"),
    ):
        assert wide_model(name_length).optimize(certificate=pipe).objective == 200


def test_a_stalled_pipe_takes_only_the_saved_solution(pipe, monkeypatch, capsys):
    def time_is_up(_):
        monkeypatch.setattr("unriddle._base.limits.monotonic", lambda: float("inf"))

    monkeypatch.setattr("unriddle._base.saving.sleep", time_is_up)
    (model := pipe.with_name("a.lp")).write_bytes(TEXT)
    assert main(["optimize", str(model), "--solution", str(pipe)]) == 3
    assert capsys.readouterr().out.startswith("Status: optimal\nObjective: 4\n")
