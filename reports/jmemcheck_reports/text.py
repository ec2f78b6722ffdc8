"""How text and numbers are shown, the same in every format."""

import re

# Control characters, what XML forbids, and the marks that reorder the text around them.
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """Spells out each character that a document cannot hold, as Java would. Every output passes through here."""
    return _INVISIBLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text.replace("\r\n", "\n"))


def plural(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def _scaled(number: float, base: int, units: list[str]) -> str:
    """About three significant digits, in the largest unit that fits."""
    while abs(number) >= base - 0.5 and len(units) > 1:
        number, units = number / base, units[1:]
    return (f"{number:.0f}" if abs(number) >= 100 else f"{number:.3g}") + units[0]


def short_count(number: float) -> str:
    return _scaled(number, 1000, ["", "k", "M", "G", "T"])


def size(size_bytes: float) -> str:
    return _scaled(size_bytes, 1024, [" B", " KiB", " MiB", " GiB", " TiB"])


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.3g} ms"
    if seconds < 119.5:
        return f"{seconds:.3g} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s"
