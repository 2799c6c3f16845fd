"""The one decoder: bytes to text, as editors, Windows and spreadsheets save it."""


def decode(data: bytes) -> str:
    r"""Return the text of UTF-8, UTF-16, UTF-32 or Windows-1252, less its byte order mark.

    It never fails: binary data comes out as nonsense, which `tidying.refuse_accidents` names.

    >>> {decode("café".encode(name)) for name in ("utf-8-sig", "utf-16", "cp1252")}
    {'café'}
    """
    if data.isascii() and 0 not in data:  # spares a plain file the imports, which take 0.1 s
        return str(data, "ascii")
    from json import detect_encoding
    from logging import getLogger

    from bs4.dammit import UnicodeDammit

    getLogger("bs4.dammit").setLevel("ERROR")  # it takes an empty text for a damaged one
    encodings = [detect_encoding(data), "cp1252", "latin-1"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
