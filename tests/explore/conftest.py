import os
import shutil

import pytest
from explore.browsers import LAUNCHERS, PROGRAMS
from explore.tab import AXE, Tab


@pytest.fixture(scope="module", params=PROGRAMS)
def tab(request, tmp_path_factory):
    """One tab serves a module, since starting a browser costs more than most tests."""
    name, required = request.param, os.environ.get("UNRIDDLE_BROWSERS", "").split()
    if required and name not in required:
        pytest.skip(f"UNRIDDLE_BROWSERS leaves out {name}")
    audits = name == "chromium"  # axe-core is slow, and what it finds is the same in each browser
    missing = [program for program in PROGRAMS[name] if not shutil.which(program)]
    if required and "geckodriver" in missing:
        missing.remove("geckodriver")  # Debian has none, and Selenium then fetches Mozilla's
    if audits and not AXE.exists():
        missing.append("axe-core (make node_modules)")
    if missing:
        problem = f"the web pages' tests in {name} need {' and '.join(missing)}"
        (pytest.fail if required else pytest.skip)(problem)
    folder = tmp_path_factory.mktemp(name)
    with LAUNCHERS[name](folder) as driver:
        yield Tab(driver, folder, audits)


@pytest.fixture(params=["desktop", "phone"])
def visit(request, tab):
    """Open a page on a desktop in the light theme, and again on a phone in the dark one."""
    phone = request.param == "phone"
    return lambda *given, **options: tab.visit(
        *given, **{"width": 390 if phone else None, "dark": phone, **options}
    )
