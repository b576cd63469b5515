"""Bytes as text. A code page is never guessed: it is named, or it is Windows-1252 and said so."""

import re
from dataclasses import dataclass

from charset_normalizer import from_bytes

from explorer.core.errors import EncodingError, InputError, Notice
from explorer.tables.options import ENCODINGS
from explorer.tables.quoting import how_to_choose, shown

WESTERN = "cp1252"
NOT_TEXT = (
    "it is neither a spreadsheet nor text in UTF-8, UTF-16 or Windows-1252; "
    f"if it is text, choose its encoding {how_to_choose('--encoding')}."
)
_AROUND_A_LETTER = re.compile(r"[A-Za-z]{0,12}[^\x00-\x7f][^\s,;|\"']{0,12}")


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str
    notice: Notice | None = None


def decode(content: bytes, encoding: str | None, code_page: str | None = None) -> Decoded:
    """`encoding` is what the user says it is; `code_page`, what it is if it is not Unicode."""
    if encoding:
        try:
            return Decoded(content.decode(encoding), encoding)
        except UnicodeError as error:
            line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
            title = ENCODINGS.get(encoding, encoding)
            raise EncodingError(f"line {line:,} is not text in {title}.") from None
    # Given no sample to judge and no declaration to follow, the library takes the first encoding
    # that fits the bytes: a byte-order mark's, UTF-8, then the code page. Its judgement of what
    # looks like language would misread short UTF-8.
    match = from_bytes(
        content,
        steps=1,
        chunk_size=0,
        cp_isolation=["utf_8", "utf_16", code_page or WESTERN],
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise (InputError if b"\0" in content else EncodingError)(NOT_TEXT)
    text, found = str(match), match.encoding.replace("utf_", "utf-")
    if found != WESTERN or code_page or not (example := _AROUND_A_LETTER.search(text)):
        return Decoded(text, found)
    said = (
        f"The text is not UTF-8, so it is read as Windows-1252. If {shown(example[0])} looks "
        f"wrong, choose the encoding {how_to_choose('--encoding')}."
    )
    return Decoded(text, found, Notice(said, "import"))
