"""Compile the kernels. Everything else about the package is in pyproject.toml.

Each `*_kernel.py` is translated to C once and compiled once per instruction set: always as
`<name>_portable`, and on x86-64 also for each set on its `# Also built for:` line. The package
picks among them at run time (`unriddle._native.kernels`), so a wheel runs on any CPU.

By default a failed compile leaves a working, slower package. UNRIDDLE_BUILD=required makes it an
error, =sanitized also adds AddressSanitizer and UBSan, and =skip compiles nothing.
"""

import os
import platform
import re
from collections.abc import Iterator
from pathlib import Path

from setuptools import Extension, setup

MODE = os.environ.get("UNRIDDLE_BUILD")
SOURCE = Path("src")
GENERATED = Path("build", "generated")
NATIVE = SOURCE / "unriddle" / "_native"

COMMON_FLAGS = ["-O3", "-g0", "-fwrapv", "-Wno-psabi"]
SANITIZERS = ["-fsanitize=address,undefined"] if MODE == "sanitized" else []
if SANITIZERS:
    COMMON_FLAGS += [*SANITIZERS, "-O1", "-g1", "-fno-wrapv", "-fno-sanitize-recover=all"]
AVX2_FLAGS = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]
FLAGS = {
    "portable": [],
    "avx2": AVX2_FLAGS,
    "avx512": [*AVX2_FLAGS, "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl"],
}
DIRECTIVES = {
    "language_level": 3,
    "binding": False,
    "auto_pickle": False,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "freethreading_compatible": True,  # no kernel has global state, or shares an object
}


def instruction_sets(kernel: Path) -> list[str]:
    wanted = re.search(r"^# Also built for: (.*)$", kernel.read_text("utf-8"), re.MULTILINE)
    on_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return ["portable", *(wanted[1].replace(",", " ").split() if wanted and on_x86 else [])]


def builds_of(kernel: Path) -> Iterator[Extension]:
    from Cython.Build import cythonize

    name = ".".join(kernel.relative_to(SOURCE).with_suffix("").parts)
    (translated,) = cythonize(
        [Extension(name, [kernel.as_posix()])],
        build_dir=str(GENERATED),
        include_path=[str(SOURCE)],
        compiler_directives=DIRECTIVES,
        quiet=True,
    )
    c_file = Path(translated.sources[0])
    for instructions in instruction_sets(kernel):
        # Python finds a module's entry point by the module's name, so each build renames it.
        renamed = c_file.with_name(f"{kernel.stem}_{instructions}.c")
        if not renamed.exists():
            renamed.write_text(
                f'#define PyInit_{kernel.stem} PyInit_{renamed.stem}\n#include "{c_file.name}"\n'
            )
        yield Extension(
            f"{name}_{instructions}",
            [renamed.as_posix()],
            depends=[str(path.resolve()) for path in (c_file, *SOURCE.rglob("*.h"))],
            include_dirs=[str(SOURCE), str(NATIVE)],
            extra_compile_args=COMMON_FLAGS + FLAGS[instructions],
            extra_link_args=SANITIZERS,
            optional=MODE not in ("required", "sanitized"),
        )


KERNELS = [] if MODE == "skip" else sorted(SOURCE.rglob("*_kernel.py"))
setup(
    ext_modules=[build for kernel in KERNELS for build in builds_of(kernel)],
    options={"build_ext": {"parallel": os.cpu_count()}},
)
