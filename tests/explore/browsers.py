"""Start each browser under WebDriver, with no network and with reduced motion."""

import os
import shutil
import subprocess
import warnings
from contextlib import contextmanager

PROGRAMS = {
    "chromium": ["chromium", "chromedriver"],
    "firefox": ["firefox", "geckodriver"],
    "webkit": ["WebKitWebDriver", "Xvfb"],
}


@contextmanager
def chromium(_folder):
    from selenium.webdriver import Chrome, ChromeOptions, ChromeService

    options = ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.arguments.extend(
        [
            "--headless",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--force-prefers-reduced-motion",
            "--hide-scrollbars",
        ]
    )
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # or it will not start
    with Chrome(options, ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@contextmanager
def firefox(_folder):
    from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService

    options = FirefoxOptions()
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("ui.prefersReducedMotion", 1)
    options.set_preference("dom.w3c_touch_events.enabled", 1)
    options.set_preference("apz.allow_double_tap_zooming", False)
    with Firefox(options, FirefoxService(shutil.which("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit(folder):
    """WebKitGTK has no headless mode, so it gets a screen of its own."""
    from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

    (folder / "gtk-3.0").mkdir()
    (folder / "gtk-3.0/settings.ini").write_text("[Settings]\ngtk-enable-animations=false\n")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1100x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {
                "DISPLAY": f":{screen.stdout.readline().strip()}",
                "GDK_BACKEND": "x11",
                "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
                **{f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "CACHE", "DATA")},
            }
            service = WebKitGTKService(shutil.which("WebKitWebDriver"), env=env)
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                driver = WebKitGTK(WebKitGTKOptions(), service)  # it warns of its own call
            with driver:
                yield driver
        finally:
            screen.terminate()


LAUNCHERS = {"chromium": chromium, "firefox": firefox, "webkit": webkit}
