"""Equations, in Word's markup or in MathML, written on one line."""

import re
from xml.etree.ElementTree import Element

from documents.formats.symbols import lowered, raised

_LEFT_OUT = re.compile(r"\w+Pr|del|annotation(?:-xml)?|mphantom")
_LEAVES = {"t", "mi", "mn", "mo", "mtext", "ms"}
_SEPARATORS = {"mr": ", ", "mtr": ", ", "m": "; ", "mtable": "; ", "eqArr": "; ", "func": " "}
_SIMPLE = re.compile(r"[\w.,]*|\([^()]*\)")


def on_one_line(element: Element) -> str:
    """Write an equation on one line.

    Such as "(412-58)/412", "30²" and "√900". Tags are without their namespaces.
    """
    if element.tag in _LEAVES:
        return element.text or ""
    children = [child for child in element if not _LEFT_OUT.fullmatch(child.tag)]
    parts = [on_one_line(child) for child in children]
    named = dict(zip((child.tag for child in children), parts, strict=True))
    match element.tag, parts:
        case (("f" | "mfrac"), [above, below]):
            return f" {_grouped(above)}/{_grouped(below)}"
        case (("sSup" | "msup"), [base, power]):
            return base + _power(power)
        case (("sSub" | "msub" | "limLow" | "munder"), [base, index]):
            return base + _index(index)
        case (("sSubSup" | "msubsup" | "munderover"), [base, index, power]):
            return base + _index(index) + _power(power)
        case "rad", _:
            return _root(named.get("e", ""), named.get("deg", ""))
        case "mroot", [base, degree]:
            return _root(base, degree)
        case "msqrt", _:
            return _root("".join(parts), "")
        case "nary", _:
            bounds = _index(named.get("sub", "")) + _power(named.get("sup", ""))
            return f"{_sign(element, 'chr', '∫')}{bounds} {named.get('e', '')}"
        case "d", _:
            inside = _sign(element, "sepChr", "|").join(parts).strip()
            return _sign(element, "begChr", "(") + inside + _sign(element, "endChr", ")")
        case "mfenced", _:
            return element.get("open", "(") + ",".join(parts) + element.get("close", ")")
    # A fraction opens with a space, which is needed only after a whole number: "2 1/2".
    joined = _SEPARATORS.get(element.tag, "").join(parts)
    return re.sub(r"(?<=[=+\-−×(]) (?=\S+/)", "", joined).strip()


def _grouped(part: str) -> str:
    return part if _SIMPLE.fullmatch(part) else f"({part})"


def _power(part: str) -> str:
    return raised(part) if re.fullmatch(r"[-−+\d]*", part) else f"^{_grouped(part)}"


def _index(part: str) -> str:
    return lowered(part) if re.fullmatch(r"\d*", part) else f"_{_grouped(part)}"


def _root(base: str, degree: str) -> str:
    return f"{raised(degree)}√{_grouped(base)}"


def _sign(element: Element, name: str, otherwise: str) -> str:
    found = element.find(f"{element.tag}Pr/{name}")
    return otherwise if found is None else found.get("val", "".join(found.itertext()))
