"""Limits of cgroups, read from copies of what Linux shows under /proc and /sys."""

import os
import sys
from types import SimpleNamespace

import pytest

from unriddle._base import machine
from unriddle._base.limits import Budget

V2 = "30 23 0:26 {root} {at}/unified rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
V1 = (
    "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
    "31 25 0:27 {root} {at}/cpu rw shared:9 master:2 - cgroup cgroup rw,cpu,cpuacct\n"
    "32 25 0:28 {root} {at}/memory rw - cgroup cgroup rw,memory\n"
)


@pytest.mark.parametrize(
    ("cgroup", "mounts", "root", "files", "cores", "memory"),
    [
        pytest.param(
            "0::/user.slice/job:1\n",
            V2,
            "/",
            {
                "unified/user.slice/cpu.max": "150000 100000",
                "unified/user.slice/memory.max": "max",
                "unified/user.slice/job:1/cpu.max": "max 100000",
                "unified/user.slice/job:1/memory.max": "5000",
                "unified/other.slice/memory.max": "1",
            },
            2,
            5000,
            id="nested",
        ),
        pytest.param(
            "0::/\n",
            V2,
            "/",
            {"unified/cpu.max": "5000 100000", "unified/memory.max": "7000"},
            1,
            7000,
            id="in a namespace",
        ),
        pytest.param(
            "4:memory:/docker/a/job\n3:cpuset:/\n2:cpu,cpuacct:/docker/a/job\n0::/\n",
            V1 + V2,
            "/docker/a",
            {
                "cpu/cpu.cfs_quota_us": "-1",
                "cpu/cpu.cfs_period_us": "100000",
                "cpu/job/cpu.cfs_quota_us": "300000",
                "cpu/job/cpu.cfs_period_us": "100000",
                "memory/memory.limit_in_bytes": "9000",
                "memory/job/memory.limit_in_bytes": "9223372036854771712",
            },
            3,
            9000,
            id="version 1, a subtree",
        ),
        pytest.param("", "", "/", {}, None, None, id="none"),
    ],
)
def test_the_tightest_cgroup_binds(tmp_path, cgroup, mounts, root, files, cores, memory):
    shown = {"cgroup": cgroup, "mountinfo": mounts.format(root=root, at=tmp_path)}
    for name, text in (shown | {name: f"{text}\n" for name, text in files.items()}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert min(machine.cgroup_cores(str(tmp_path)), default=None) == cores
    assert min(machine.cgroup_memory(str(tmp_path)), default=None) == memory


def test_windows_is_asked_for_its_memory(monkeypatch):
    psutil = SimpleNamespace(virtual_memory=lambda: SimpleNamespace(total=2**36))
    monkeypatch.setitem(sys.modules, "psutil", psutil)
    monkeypatch.setattr(sys, "platform", "win32")
    assert machine.usable_memory.__wrapped__() == 2**36


def test_the_defaults_heed_the_cgroups(monkeypatch, request):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(machine, "cgroup_cores", lambda: [8, 3])
    monkeypatch.setattr(machine, "cgroup_memory", lambda: [2**62, 10**8])
    machine.usable_memory.cache_clear()
    request.addfinalizer(machine.usable_memory.cache_clear)
    assert (machine.usable_cores(), Budget().memory()) == (3, 10**8 // 2)
