"""How a Word document's styles and direct formatting make its text look."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from documents.formats.runs import BLACK, WHITE, Style, hex_colour

_LEAST_RAISE = 4  # half points
# The other highlighters are bright, and hide nothing but text of their own colour.
_HIGHLIGHTS = {"black": BLACK, "white": WHITE}


class Styles:
    def __init__(self, part: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in part.iter("style")}
        self._defaults = part.find("docDefaults/rPrDefault/rPr")
        usual = part.find("style[@type='paragraph'][@default='1']")
        self._usual = "" if usual is None else usual.get("styleId", "")

    def of_paragraph(self, paragraph: Element, around: Style) -> Style:
        style = _formatted(around, self._defaults)
        for named in self._lineage(_value(paragraph, "pPr/pStyle") or self._usual):
            style = _formatted(shaded(style, named.find("pPr/shd")), named.find("rPr"))
        return shaded(style, paragraph.find("pPr/shd"))

    def of_run(self, run: Element, style: Style) -> Style:
        for named in self._lineage(_value(run, "rPr/rStyle")):
            style = _formatted(style, named.find("rPr"))
        for properties in run.findall("rPr"):  # in an equation there are two
            style = _formatted(style, properties)
        return style

    def of_table(self, table: Element, style: Style) -> Style:
        """The style of a table's text.

        Which cells a table's style shades is not worked out, so their background is unknown.
        """
        lineage = self._lineage(_value(table, "tblPr/tblStyle"))
        if any(named.find(".//shd") is not None for named in lineage):
            style = replace(style, background=None)
        return shaded(style, table.find("tblPr/shd"))

    def _lineage(self, name: str) -> list[Element]:
        """A style and those that it is based on, the most general first."""
        found: dict[str, Element] = {}
        while name in self._styles and name not in found:
            found[name] = self._styles[name]
            name = _value(found[name], "basedOn")
        return list(reversed(found.values()))


def shaded(style: Style, shading: Element | None) -> Style:
    if shading is None:
        return style
    fill = hex_colour(shading.get("color" if shading.get("val") == "solid" else "fill"))
    return replace(style, background=fill) if fill else style


def is_on(element: Element | None) -> bool:
    return element is not None and element.get("val") not in ("0", "false", "off")


def _formatted(style: Style, properties: Element | None) -> Style:
    if properties is None:
        return style
    for setting in properties:
        value = setting.get("val", "")
        match setting.tag:
            case "vanish":
                style = replace(style, hidden=is_on(setting))
            case "strike" | "dstrike":
                struck = any(is_on(properties.find(tag)) for tag in ("strike", "dstrike"))
                style = replace(style, struck=struck)
            case "vertAlign":
                style = replace(style, raised=value == "superscript", lowered=value == "subscript")
            case "position" if value.isdecimal() and int(value) >= _LEAST_RAISE:
                style = replace(style, raised=True)
            case "rFonts":
                style = replace(style, font=setting.get("ascii", style.font))
            case "sz" if value.isdecimal():
                style = replace(style, size=int(value) / 2)
            case "color":
                style = replace(style, colour=hex_colour(value))
            case "shd":
                style = shaded(style, setting)
            case "textFill" if setting.find("noFill") is not None:
                style = replace(style, colour=style.background)
    if (highlight := _value(properties, "highlight")) not in ("", "none"):
        behind = _HIGHLIGHTS.get(highlight, (0, 255, 255))
        style = replace(style, colour=style.colour or BLACK, background=behind)
    return style


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("val", "")
