"""Join JavaScript modules into one script, since a page that is a single file cannot import.

Each module runs in a function of its own, after those that it imports. So the modules keep to
`import { a, b } from "./path.js";` and to `export` before a declaration, with no cycles.
"""

import re
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|class|function\*?) (\w+))", re.MULTILINE)


def linked(entry: Path) -> str:
    """Return an expression that runs a module, and has its exports as its value."""
    names: dict[Path, str] = {}
    parts = []

    def add(path: Path) -> str:
        def imported(found: re.Match[str]) -> str:
            return f"const {found[1]} = {add((path.parent / found[2]).resolve())};"

        if path not in names:
            source = _IMPORT.sub(imported, path.read_text(encoding="utf-8"))
            exports = ", ".join(name for _, name in _EXPORT.findall(source))
            body = _EXPORT.sub(r"\1", source)
            names[path] = f"${path.stem}{len(names)}"
            parts.append(f"const {names[path]} = (() => {{\n{body}return {{ {exports} }};\n}})();")
        return names[path]

    last = add(entry.resolve())
    return "\n".join(["(() => {", '"use strict";', *parts, f"return {last};", "})()"])
