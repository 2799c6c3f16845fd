"""The cores and memory that this process may use, which in a container are not the machine's."""

import os
import sys
from collections.abc import Iterator
from functools import cache


def usable_cores() -> int:
    """Return the cores that we may run on, or fewer if a CPU quota would not keep them busy."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *cgroup_cores()])


@cache
def usable_memory() -> int:
    """Return the least of the machine's memory, its cgroups' limits, and this process's cap."""
    if sys.platform == "win32":
        import psutil

        return int(psutil.virtual_memory().total)
    import resource

    installed = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    sizes = [installed, resource.getrlimit(resource.RLIMIT_AS)[0], *cgroup_memory()]
    return min(size for size in sizes if size > 0)


def cgroup_cores(process: str = "/proc/self") -> Iterator[int]:
    """Yield each CPU quota that binds a process, rounded up to whole cores."""
    for folder in _cgroups("cpu", process):
        match _numbers(folder, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                yield -(-quota // period)


def cgroup_memory(process: str = "/proc/self") -> Iterator[int]:
    for folder in _cgroups("memory", process):
        yield from _numbers(folder, "memory.max", "memory.limit_in_bytes")


def _cgroups(controller: str, process: str) -> Iterator[str]:
    """Yield the folders of a process's cgroup and of those above it, in versions 1 and 2."""
    own = {}
    for line in _lines(f"{process}/cgroup"):
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            own["cgroup" if controllers else "cgroup2"] = path
    for line in _lines(f"{process}/mountinfo"):
        _, _, _, root, folder, *_, kind, _, options = line.split(" ")
        if kind in own and (kind == "cgroup2" or controller in options.split(",")):
            yield folder
            below = os.path.relpath(own[kind], root)  # a container mounts only its own subtree
            if not below.startswith(os.pardir):
                for name in below.split("/"):
                    yield (folder := os.path.join(folder, name))


def _numbers(folder: str, *names: str) -> list[int]:
    """Return the numbers in those of the files that exist. No limit is spelled "max" or -1."""
    lines = (line for name in names for line in _lines(os.path.join(folder, name)))
    return [int(word) for line in lines for word in line.split() if word.isdecimal()]


def _lines(path: str) -> list[str]:
    try:
        with open(path, "rb") as file:
            return [os.fsdecode(line) for line in file.read().splitlines()]
    except OSError:
        return []
