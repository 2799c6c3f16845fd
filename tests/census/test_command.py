"""The command as a process: its output, its store, and a real Dask cluster on loopback."""

import json
import signal
import socket
import sqlite3
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from clusters import LocalCluster, running, wait_until
from distributed import Client
from support import COMMAND, ROOT, unriddle_command

import unriddle
from unriddle import InputError, LimitError
from unriddle._base.cluster import Cluster, _advice
from unriddle._base.options import check_options
from unriddle.puzzles.octopus.census import _store
from unriddle.puzzles.octopus.census._options import OPTIONS
from unriddle.puzzles.octopus.census._plan import Plan
from unriddle.puzzles.octopus.census._store import Store

LONG = ["census", "--shape", "3x3", "--samples", "3000000", "--seed", "7", "--json"]
STORES = ROOT / "tests" / "census" / "stores"
FROZEN = {
    "1-all": {"shape": "2x2", "exhaustive": True},
    "1-sampled": {"shape": "6x7", "samples": 100, "seed": 2**64 - 1, "symmetric": True}
    | {"base": 12, "torus": True, "neighbours": "von-neumann", "max_steps": 90},
    "1-undecided": {"shape": "3x3x3", "samples": 10, "max_steps": 5},
    "2-symbolic": {"shape": "2x3", "exhaustive": True, "method": "symbolic"},
}
# Its tally is invented, so that a test can tell a chunk that is read from one that is done again.
FORMAT_1 = """
PRAGMA application_id = 1970172516;
PRAGMA user_version = 1;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE chunks (first_grid INTEGER PRIMARY KEY, tally TEXT NOT NULL);
INSERT INTO settings VALUES ('shape', '[2, 2]'), ('base', '10'), ('torus', 'false'),
    ('neighbours', '"moore"'), ('grids', '10000'), ('seed', 'null'), ('symmetric', 'false'),
    ('max_steps', '1000000'), ('chunk_size', '9999');
INSERT INTO chunks VALUES (0, '{"grids": 9999, "synchronised": 0, "undecided": 1,
    "periods": [[99, 9998, 1]], "longest": [500, 1]}');
"""


@pytest.fixture(scope="module")
def expected():
    return unriddle.census("3x3", samples=3_000_000, seed=7).as_dict()


def chunks_in(store):
    try:
        with closing(sqlite3.connect(f"file:{store}?mode=rw", uri=True)) as database:
            return database.execute("SELECT count(*) FROM chunks").fetchone()[0]
    except sqlite3.OperationalError:  # not made yet
        return 0


def old_store(path, changes=""):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(FORMAT_1 + changes)
    return path


def test_table_json_and_plot(tmp_path):
    table = unriddle_command("census", "--shape", "2x2", "--all", "--plot", tmp_path / "p.svg")
    assert ["7", "840", "8.400%"] in [line.split()[:3] for line in table.stdout.splitlines()]
    assert "1,260" in (tmp_path / "p.svg").read_text()
    answer = json.loads(unriddle_command("census", "--all", "--json", "--shape=2x2").stdout)
    assert (answer["grids"], answer["synchronised"], answer["undecided"]) == (10_000, 7_900, 0)
    assert answer["periods"]["7"] == 840
    assert unriddle.solve("octopus", answer["witnesses"]["7"]).period == 7


def test_the_plain_version_gives_the_same():
    words = ["census", "--shape", "3x2x2", "--torus", "--base", "40", "--samples", "20", "--json"]
    plain = unriddle_command(*words, env={"UNRIDDLE_KERNELS": "off"})
    assert json.loads(plain.stdout) == json.loads(unriddle_command(*words).stdout)


def test_a_bad_plot_name_is_refused_before_the_work():
    run = unriddle_command("census", "--shape", "3x4", "--all", "--plot", "periods.txt")
    assert (run.returncode, run.stdout) == (2, "")


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_census_resumes(tmp_path, expected, stop, status):
    store = tmp_path / "census.db"
    with running(*COMMAND, *LONG, "--store", store, "--workers", 1) as first:
        wait_until(lambda: chunks_in(store))
        first.send_signal(stop)
        assert first.wait() == status
    before = chunks_in(store)
    assert json.loads(unriddle_command(*LONG, "--store", store).stdout) == expected
    assert chunks_in(store) > before


def test_the_first_format_is_read_and_its_chunks_are_not_done_again(tmp_path):
    store = old_store(tmp_path / "old.db", "PRAGMA journal_mode = WAL")
    result = unriddle.census("2x2", exhaustive=True, store=store)
    assert result.periods == {10: 1, 99: 9998}
    assert (result.undecided, result.longest_transient) == (1, 500)


@pytest.mark.parametrize("missing", [0, 1, 9], ids=["finished", "stopped", "begun"])
@pytest.mark.parametrize("name", FROZEN)
def test_a_frozen_store_resumes_to_what_it_held(tmp_path, name, missing):
    """Pins the schema, the keys, which grid has which number, and what each count means."""
    store = tmp_path / "frozen.db"
    with closing(sqlite3.connect(store, isolation_level=None)) as database:
        database.executescript((STORES / f"{name}.sql").read_text())
        held = list(database.iterdump())
        first_few = "SELECT rowid FROM chunks ORDER BY rowid LIMIT ?"
        database.execute(f"DELETE FROM chunks WHERE rowid IN ({first_few})", (missing,))
        resumed = unriddle.census(**FROZEN[name], store=store)
        assert list(database.iterdump()) == held
    assert resumed.as_dict() == unriddle.census(**FROZEN[name]).as_dict()


def test_a_new_store_is_in_the_frozen_format(tmp_path, monkeypatch):
    monkeypatch.setattr(Plan, "chunk_size", lambda _: 30)
    unriddle.census(**FROZEN["1-sampled"], store=tmp_path / "new.db")
    with closing(sqlite3.connect(tmp_path / "new.db")) as database:
        header = [
            f"PRAGMA {name} = {database.execute(f'PRAGMA {name}').fetchone()[0]};"
            for name in ("application_id", "user_version")
        ]
        written = [*header, *database.iterdump()]
    assert written == (STORES / "1-sampled.sql").read_text().splitlines()[1:]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ("UPDATE settings SET value = '9' WHERE name = 'base'", "base 9, not 10"),
        ("PRAGMA user_version = 3", "upgrade"),
        ("PRAGMA application_id = 0", "not a census store"),
        ("DROP TABLE settings", "cannot be used"),
        ("DELETE FROM settings WHERE name = 'chunk_size'", "damaged"),
        ("UPDATE chunks SET tally = '[]'", "damaged"),
        *(
            (f"UPDATE chunks SET tally = replace(tally, '{good}', '{bad}')", "damaged")
            for good, bad in [
                ("9998", "9997"),
                ("9998", "Infinity"),
                ('"synchronised": 0,', ""),
                ('"synchronised": 0', '"synchronised": -1'),
                ('"synchronised": 0', '"synchronised": 0.5'),
                ('"synchronised": 0', '"synchronised": 9999'),
                ("9998, 1", "9998, 9999"),  # a witness from another chunk
                ("[500, 1]", "null"),
            ]
        ),
        ("UPDATE chunks SET tally = printf('%.100000c', '[')", "damaged"),
    ],
)
def test_other_stores_are_refused_and_untouched(tmp_path, changes, words):
    store = old_store(tmp_path / "other.db", changes)
    before = store.read_bytes()
    with pytest.raises(InputError, match=words):
        unriddle.census("2x2", exhaustive=True, store=store)
    assert (store.read_bytes(), list(tmp_path.iterdir())) == (before, [store])


def test_other_files_are_refused_and_untouched(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("x")
    for path in (notes, tmp_path, tmp_path / "missing" / "census.db"):
        run = unriddle_command("census", "--shape", "2x2", "--all", "--store", path)
        assert (run.returncode, run.stdout) == (2, "")
    assert notes.read_text() == "x"


@pytest.mark.parametrize("listening", [False, True], ids=["refused", "silent"])
def test_an_unreachable_scheduler(listening):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listening:
            ours.listen()
        run = unriddle_command(*LONG, "--scheduler", "tcp://{}:{}".format(*ours.getsockname()))
    assert run.returncode == 2
    assert run.stderr.startswith("unriddle: cannot reach a Dask scheduler at tcp://127.0.0.1:")


def test_a_scheduler_needs_a_real_port():
    highest = {"scheduler": "127.0.0.1:65535"}
    assert check_options("census", OPTIONS, highest) == highest
    for port in (0, 65536, 99999):
        with pytest.raises(InputError, match="1 to 65535"):
            check_options("census", OPTIONS, {"scheduler": f"127.0.0.1:{port}"})


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield LocalCluster(stack, tmp_path_factory.mktemp("dask"))


def test_a_cluster_survives_a_task_that_dask_gives_up(cluster, tmp_path, expected):
    store = tmp_path / "census.db"
    with running(*COMMAND, *LONG, "--scheduler", cluster.address, "--store", store) as census:
        wait_until(lambda: chunks_in(store))
        cluster.worker.kill()  # the only worker, so it holds chunks that are under way
        before = chunks_in(store)
        cluster.add_worker()
        assert json.loads(census.communicate(timeout=100)[0]) == expected
    assert chunks_in(store) > before


def test_a_stopped_census_frees_its_worker_for_a_symbolic_one(cluster, monkeypatch):
    on_dask = {"exhaustive": True, "scheduler": cluster.address}
    with Client(cluster.address, set_as_default=False) as client, monkeypatch.context() as patch:

        def interrupt_once_busy(_):
            if any(client.call_stack().values()):
                raise KeyboardInterrupt
            return 0

        patch.setattr(Cluster, "underway", interrupt_once_busy)
        with pytest.raises(KeyboardInterrupt):  # a chunk would take many minutes
            unriddle.census("20x20x20", base=30, samples=10**4, scheduler=cluster.address)
    symbolic = unriddle.census("2x3", method="symbolic", time_limit=100, **on_dask)
    assert (
        symbolic.as_dict() == unriddle.census("2x3", exhaustive=True, method="symbolic").as_dict()
    )


def test_a_frozen_scheduler_does_not_defeat_the_time_limit(cluster, monkeypatch):
    monkeypatch.setattr(Cluster, "start", lambda *_: cluster.scheduler.send_signal(signal.SIGSTOP))
    try:
        with pytest.raises(LimitError, match="time limit"):
            unriddle.census("2x2", exhaustive=True, scheduler=cluster.address, time_limit=2)
    finally:
        cluster.scheduler.send_signal(signal.SIGCONT)


def test_a_failure_names_the_releases_that_differ():
    ours = {"python": "3.11", "dask": "1", "distributed": "1", "unriddle": "2"}
    versions = {
        "client": {"packages": ours},
        "scheduler": {"packages": ours | {"dask": "0"}},
        "workers": {"a": {"packages": ours | {"unriddle": None}}},
    }
    advice = _advice(SimpleNamespace(get_versions=lambda packages: versions))
    assert "the scheduler has dask 0, and we have 1; a worker has no unriddle" in advice


@pytest.mark.parametrize("first", [True, False], ids=["before", "during"])
def test_a_reader_never_stops_a_census(tmp_path, monkeypatch, first):
    store, put = old_store(tmp_path / "read.db", "DELETE FROM chunks"), Store.put
    with closing(sqlite3.connect(store, isolation_level=None)) as reader:

        def hold():
            reader.execute("BEGIN").execute("SELECT * FROM settings").fetchall()

        def put_beside_the_reader(self, number, result):
            if not reader.in_transaction:
                hold()
            put(self, number, result)

        if first:
            hold()
        monkeypatch.setattr(Store, "put", put_beside_the_reader)
        monkeypatch.setattr(_store, "_LAST_WAIT_SECONDS", 0)
        assert unriddle.census("2x2", exhaustive=True, store=store).synchronised == 7_900
    assert chunks_in(store) == (0 if first else 2)


def test_a_killed_symbolic_census_resumes(tmp_path):
    store = tmp_path / "census.db"
    words = ["census", "--shape=3x3", "--all", "--method=symbolic", "--json", "--store", store]
    with running(*COMMAND, *words, "--workers", 1) as first:
        wait_until(lambda: chunks_in(store))
        first.kill()
    before = chunks_in(store)
    assert json.loads(unriddle_command(*words).stdout)["synchronised"] == 713_826_682
    assert chunks_in(store) > before
    with pytest.raises(InputError, match='method "symbolic", not "plain"'):
        unriddle.census("3x3", exhaustive=True, store=store)


def test_the_command_names_flags():
    run = unriddle_command("census", "--shape=2x2", "--method=symbolic", "--samples=9")
    assert run.returncode == 2
    assert "needs --all, and no --samples" in run.stderr


def test_five_dimensions_are_past_a_limit():
    assert unriddle_command("census", "--shape=1x1x1x1x1", "--all").returncode == 3


def test_a_plot_never_replaces_the_store(tmp_path):
    both = tmp_path / "census.png"
    run = unriddle_command("census", "--shape=2x2", "--all", "--store", both, "--plot", both)
    assert (run.returncode, both.exists()) == (2, False)
    assert "overwrite the store" in run.stderr


@pytest.mark.parametrize("text", [b"synchronised", b"chunk_size", b"moore", b"TABLE", b"chunks"])
def test_a_store_with_bytes_that_are_no_text_is_refused_and_untouched(tmp_path, text):
    store = old_store(tmp_path / "damaged.db", "VACUUM")
    damaged = store.read_bytes().replace(text, b"\xff" + text[1:])
    assert damaged != store.read_bytes()
    store.write_bytes(damaged)
    with pytest.raises(InputError, match=r"damaged\.db: this store is damaged|cannot be used"):
        unriddle.census("2x2", exhaustive=True, store=store)
    assert store.read_bytes() == damaged
