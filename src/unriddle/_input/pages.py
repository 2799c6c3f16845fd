"""Take the input out of the page in which a browser shows, and then saves, a text file."""

from html.parser import HTMLParser

from unriddle._base.errors import InputError
from unriddle._base.limits import Budget

_BLOCK = 2**15  # characters parsed between looks at the clock
_NOT_CONTENT = ("title", "script", "style", "h1", "h2", "h3")


def preformatted(html: str, budget: Budget) -> str:
    """Return the text of a page that shows one `<pre>` and no prose, or raise InputError.

    A puzzle's statement has prose, and its `<pre>` holds an example, not the user's input.

    >>> preformatted("<html><body><pre>1 &lt; 2</pre></body></html>", Budget())
    '1 < 2'
    """
    page = _Page()
    try:
        for start in range(0, len(html), _BLOCK):
            page.feed(html[start : start + _BLOCK])
            if page.prose:
                break
            if start:
                budget.check()
        page.close()
    except AssertionError:  # how the parser refuses a malformed declaration
        page.prose = True
    if page.blocks != 1 or page.prose:
        raise InputError("this is an HTML page, not a puzzle input; log in, and save it as text")
    if page.inside == "pre":
        raise InputError("this is an HTML page whose <pre> is never closed; was it cut short?")
    return "".join(page.pieces).removeprefix("\n")


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.blocks = 0
        self.prose = False
        self.inside: str | None = None

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.blocks += tag == "pre"
        if not self.inside and tag in ("pre", *_NOT_CONTENT):
            self.inside = tag
        elif tag == "br":
            self.handle_data("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag == self.inside:
            self.inside = None

    def handle_data(self, data: str) -> None:
        if self.inside == "pre":
            self.pieces.append(data)
        elif not self.inside and data.strip():
            self.prose = True
