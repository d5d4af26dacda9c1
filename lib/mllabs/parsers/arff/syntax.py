"""One ARFF line into its values: tidy what Weka tolerates, then let liac-arff decode it."""

import re

import arff

if not hasattr(arff, "ArffDecoder"):  # the unrelated package `arff` has the same import name
    raise ImportError("the package `arff` hides liac-arff: uninstall both, then install liac-arff")

Values = list[str | None] | dict[int, str | None]
QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_PIECES = re.compile(rf"({QUOTED})|%.*")
_PLAIN_SPARSE = re.compile(r"\{(?:[0-9]{1,9} [\w.+-]+(?:, ?|(?=\})))*\}")
_HELD = "\0"  # stands in for a quoted value; text with a NUL never gets here


def decode_values(line: str, skips_empty: bool = False) -> Values:
    """A row's values, by position if the row is sparse. None is a missing one.

    >>> decode_values("1 'a b' ?  % three values"), decode_values("{2 x}")
    (['1', 'a b', None], {2: 'x'})
    """
    if _PLAIN_SPARSE.fullmatch(line):  # as Weka writes one, and five times as quick to read
        words = line[1:-1].replace(",", " ").split()
        return dict(zip(map(int, words[::2]), words[1::2], strict=True))
    held: list[str] = []

    def hold(piece: re.Match[str]) -> str:
        held.extend(filter(None, [piece[1]]))
        return _HELD if piece[1] else ""

    bare = _PIECES.sub(hold, line).strip()
    if "'" in bare or '"' in bare:
        raise ValueError("a quote is not closed")
    if bare.endswith("}") and "{" in bare[1:]:
        raise ValueError("row weights are not supported; remove the weight, or repeat the row")
    if bare.startswith("{"):
        bare = "{" + ",".join(
            " ".join(pair.split()) for pair in bare[1:].split(",") if pair.strip()
        )
        bare = bare.replace(" }", "}")
    elif "," in bare:
        cells = [cell.strip() for cell in bare.split(",") if cell.strip() or not skips_empty]
        spaced = [len(cell.split()) > 1 and _HELD not in cell for cell in cells]
        bare = ",".join(f"'{c}'" if s else c for c, s in zip(cells, spaced, strict=True))
    else:
        bare = ",".join(bare.split())
    quoted = iter(held)
    try:
        values: Values = arff._parse_values(re.sub(_HELD, lambda _: next(quoted), bare))
    except arff.ArffException:
        raise ValueError("the values cannot be told apart; check commas and quotes") from None
    return values


def without_comment(line: str) -> str:
    return _PIECES.sub(lambda piece: piece[1] or "", line).strip() if "%" in line else line.strip()


def decode_list(text: str) -> list[str | None]:
    """As Weka reads one, to which two commas are one."""
    values = decode_values(text, skips_empty=True)
    if isinstance(values, dict):
        raise ValueError("expected a list of values")
    return values


def encode_value(text: str) -> str:
    """The value as ARFF writes it, quoted where it has to be."""
    if text.isalnum():
        return text
    encoded: str = arff.encode_string(text)
    needs_quotes = text in ("", "?") or "{" in text or "}" in text
    return f"'{text}'" if encoded == text and needs_quotes else encoded
