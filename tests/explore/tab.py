"""A reader at a browser. Every act is followed by the checks that hold for all pages."""

import json
import re
import time
from itertools import count
from pathlib import Path

from support import ROOT

import unriddle

AXE = ROOT / "node_modules/axe-core/axe.min.js"
PATIENCE = 120  # seconds; only a failure waits that long
PHONE_HEIGHT = 664  # what Safari leaves of a screen 390 wide
KEYS = {"Enter": "\ue006", "Tab": "\ue004", "Home": "\ue011", "Space": " "} | {
    name: chr(0xE012 + at) for at, name in enumerate(["Left", "Up", "Right", "Down"])
}
# Words that tell an answer. A page's numeric answers join them, if too long to be there by chance.
VERDICTS = (
    "impossible|cannot be done|dead end|none equal|flashes as one|without it,|is safe"
    r"|Part [12]: \d"
)

_WATCH = Path(__file__).with_name("watch.js").read_text()
_MEDIA = """{
    const [real, forced] = [matchMedia.bind(window), %s];
    window.matchMedia = (query) => real(forced[query] ?? query);
}"""


class Tab:
    """A target is a control's name, or else a CSS selector."""

    def __init__(self, driver, folder, audits):
        self.driver, self._folder, self._numbers = driver, folder, count()
        self.audits, self._audited = audits, set()
        self.secret, self.is_phone = None, False
        self._framed, self._address = False, None
        driver.set_script_timeout(PATIENCE)
        driver.set_window_size(1150, 950)

    def visit(self, puzzle, text=None, *, width=None, dark=False, moving=False, **options):
        """Open an input's page from disk. Without a text, the first argument is the page itself.

        With a width, it is in a frame of that width, since no window can be made as narrow as a
        phone. It is then worked by touch, which WebKitGTK's driver sends as a mouse.
        """
        page = unriddle.explore(puzzle, text, time_limit=0, **options) if text else puzzle
        answers = json.loads(re.search(r'id="contents">(.*)</script>', page.html)[1])["answers"]
        numbers = re.findall(r"(?m)^Part \d: (\d{3,})", "\n".join(answers))
        self.secret = "|".join([VERDICTS, *(rf"\b({n}|{int(n):,})\b" for n in numbers)])
        media = {"(prefers-color-scheme: dark)": "all" if dark else "not all"}
        media |= {"(prefers-reduced-motion: reduce)": "not all"} if moving else {}
        # The page's policy binds only what follows it.
        watcher = f"<script>{_WATCH}{_MEDIA % json.dumps(media)}</script>"
        charset = '<meta charset="utf-8">'
        html = page.html.replace(charset, charset + watcher, 1)
        self.is_phone = width is not None
        if width:
            style = f"position: fixed; inset: 0; border: 0; width: {width}px"
            source = self._save(html).name
            html = f'<iframe src="{source}" height="{PHONE_HEIGHT}" style="{style}"></iframe>'
        self.open(html, framed=self.is_phone)
        self._check()
        return self

    def _save(self, html):
        path = self._folder / f"{next(self._numbers)}.html"
        path.write_text(html, encoding="utf-8")
        return path

    def open(self, html, framed):
        self._framed, self._address = framed, self._save(html).as_uri()
        self.reload()

    def reload(self):
        self.driver.get(self._address)
        if self._framed:
            self.driver.switch_to.frame(0)
        self.wait_for("!!document.querySelector('[data-ready]')")

    def run(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def wait_for(self, expression, *arguments, holds=bool):
        deadline = time.monotonic() + PATIENCE
        while not holds(value := self.run(expression, *arguments)):
            assert time.monotonic() < deadline, (expression, arguments, value)
            time.sleep(0.01)

    def _check(self, tapped=False):
        """Axe-core is slow, so it looks only at sections with a kind of element that is new."""
        faults, kinds = self.run("watch.afterAct(...arguments)", tapped, self.secret)
        assert not faults, "\n".join(faults)
        places = {place for kind, place in kinds.items() if kind not in self._audited}
        if places and self.audits:
            assert not (faults := self.audit(list(places) if self._audited else None)), faults
            self._audited.update(kinds)

    def audit(self, places=None):
        if not self.run("'axe' in window"):
            self.driver.execute_script(AXE.read_text(encoding="utf-8"))
        return self.run("watch.audit(arguments[0])", places)

    def _perform(self, source):
        self.driver.execute("actions", {"actions": [source]})

    def aim(self, target, across=0.5, down=0.5):
        return self.run("watch.aim(...arguments)", target, across, down)

    def tap_at(self, point, clicks=True):
        kind = "touch" if self.is_phone else "mouse"
        actions = [
            {"type": "pointerMove", "x": point[0], "y": point[1], "duration": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        source = {"type": "pointer", "id": kind, "parameters": {"pointerType": kind}}
        self._perform(source | {"actions": actions})
        self._check(tapped=clicks)

    def tap(self, *targets):
        for target in targets:
            self.tap_at(self.aim(target))

    def tap_in_place(self, target, times):
        """Tap without looking, as a thumb does. The target must not move."""
        point = self.aim(target)
        for _ in range(times):
            self.tap_at(point)
            assert self.aim(target) == point

    def keys(self, *keys):
        """Each is the name of a key, or text to type."""
        typed = "".join(KEYS.get(each, each) for each in keys)
        actions = [{"type": way, "value": key} for key in typed for way in ("keyDown", "keyUp")]
        self._perform({"type": "key", "id": "keyboard", "actions": actions})
        self._check()

    def type(self, label, text, *keys):
        self.tap(label)
        self.run("document.activeElement.select()")
        self.keys(text, *keys)

    def enter(self, label, text):
        self.type(label, text, "Enter")

    def allow_answers(self):
        """The reader is about to ask for an answer. Return the secret, to put back."""
        secret, self.secret = self.secret, None
        return secret

    def reveal(self):
        self.tap("Show the answers")
        self.allow_answers()
        self.tap("Yes, show them")

    def texts(self, selector):
        return self.run("watch.texts(arguments[0])", selector)

    def shows(self, selector, text):
        """Wait until the first such element has this text in it."""
        self.wait_for("watch.texts(arguments[0])[0] ?? ''", selector, holds=lambda now: text in now)

    def says(self, card, text):
        self.shows(f"{card} .status", text)

    def property(self, target, name):
        return self.run("watch.find(arguments[0])[arguments[1]]", target, name)

    def is_in_view(self, target):
        return self.run("watch.isInView(arguments[0])", target)

    def pixels(self, selector):
        return self.run("watch.find(arguments[0]).toDataURL()", selector)
