"""A report as PDF, with the same content as its page."""

import io
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence

from fpdf import FPDF
from fpdf.svg import SVGObject

from adapters import fonts, outline
from adapters.colouring import COLOURS, Span
from adapters.fonts import MONO, SANS, Fonts
from adapters.listings import Listing
from adapters.outline import Item, Outline
from adapters.text import printable
from runner.report import Figure, Report
from runner.settings import Settings
from runner.submission import File
from runner.wording import counted

_INK, _FAINT, _RULE, _WASH, _ACCENT = "#1f2328", "#59636e", "#d8dee4", "#f6f8fa", "#0b5cad"
_TONES = {"good": "#1a7f37", "bad": "#c0262d", "plain": _FAINT}
_WASHES = {"good": "#dafbe1", "bad": "#ffebe9", "plain": "#eaeef2", "note": "#fff8c5"}
_DIFFERENCES = {"removed": _WASHES["bad"], "added": _WASHES["good"]}

# In millimetres.
_MARGIN, _INDENT, _GUTTER, _TEXT_LINE, _CODE_LINE = 18, 20, 11, 5.2, 4.1
_LARGEST_SCALE = 0.35
_CODE_SIZE = 8
_CHARACTER = _CODE_SIZE * 0.6 * 25.4 / 72


def render(report: Report, settings: Settings, files: Sequence[File] = (), name: str = "") -> bytes:
    """`name` is the student's, where an export or a roster gives it."""
    page = outline.of(report, files, name)
    pdf = _Paper()
    pdf.set_margins(_MARGIN, _MARGIN)
    pdf.set_auto_page_break(True, _MARGIN)
    pdf.set_title(printable(page.title))
    with fonts.loaded(pdf) as loaded:
        pdf.add_page()
        _Typesetter(pdf, loaded).set(page)
        return bytes(pdf.output())


class _Paper(FPDF):
    def footer(self) -> None:
        self.set_y(-12)
        self.set_font(SANS, size=8)
        self.set_text_color(_FAINT)
        self.cell(0, 4, str(self.page_no()), align="C")


class _Typesetter:
    def __init__(self, pdf: FPDF, loaded: Fonts) -> None:
        self._pdf = pdf
        self._fonts = loaded
        pdf.alias_nb_pages("")  # Or `{nb}` in a student's code would become the page count.
        pdf.c_margin = 0

    def set(self, page: Outline) -> None:
        self._title(page)
        for note in page.notes:
            self._block([("", line) for line in note.split("\n")], _WASHES["note"])
        for section in page.sections:
            self._heading(section.name, section.score)
            for item in section.checks:
                self._check(item)
        for figure in page.figures:
            self._figure(figure)
        for listing in page.listings:
            self._listing(listing)
        for heading, text in page.texts:
            self._heading(heading)
            self._block([("", line) for line in text.rstrip("\n").split("\n")], _WASH)

    def _title(self, page: Outline) -> None:
        pdf = self._pdf
        self._opposite(page.title, page.score, size=18, height=9)
        self._paragraph(" · ".join(page.details), _FAINT)
        pdf.ln(2)
        self._box(_MARGIN, pdf.epw, 2, _WASHES["plain"])
        self._box(
            _MARGIN, pdf.epw * page.share, 2, _TONES["good"] if page.tone == "good" else _ACCENT
        )
        pdf.ln(5)

    def _heading(self, text: str, score: str = "", room: float = 12) -> None:
        """`room` is for what follows, and must be on the same page."""
        pdf = self._pdf
        pdf.ln(4)
        self._make_room(9 + room)
        self._opposite(text, score, size=12, height=7)
        self._box(_MARGIN, pdf.epw, 0.2, _RULE)
        pdf.ln(2)

    def _check(self, item: Item) -> None:
        pdf = self._pdf
        self._make_room(_TEXT_LINE + 2 * _CODE_LINE * bool(item.message))
        pdf.set_fill_color(_WASHES[item.tone])
        pdf.rect(_MARGIN, pdf.y + 0.4, _INDENT - 4, _TEXT_LINE - 0.8, "F", True, 2)
        self._style(SANS, "B", 7.5, _TONES[item.tone])
        pdf.cell(_INDENT - 4, _TEXT_LINE, item.status, align="C")
        self._paragraph(item.name + (f" (line {item.line})" if item.line else ""), _INK, _INDENT)
        if item.message:
            self._block(item.message, _WASH, _INDENT)
        if item.hint:
            self._paragraph(f"Hint: {item.hint}", _ACCENT, _INDENT)
        pdf.ln(0.8)

    def _figure(self, figure: Figure) -> None:
        """A drawing takes at most a page, and keeps its shape."""
        pdf = self._pdf
        svg = self._fonts.for_drawing(figure.svg)
        _, _, across, down = SVGObject(svg).viewbox or (0, 0, 1, 1)
        height = min(down * pdf.epw / across, down * _LARGEST_SCALE, pdf.eph - 20)
        self._heading(figure.title, room=height)
        self._style(SANS, "", 10, _INK)
        pdf.set_draw_color(0)
        pdf.set_fill_color(0)
        drawing = io.BytesIO(svg.encode())
        pdf.image(drawing, _MARGIN, pdf.y, pdf.epw, height, keep_aspect_ratio=True)
        pdf.ln(height)

    def _listing(self, listing: Listing) -> None:
        pdf = self._pdf
        self._heading(listing.name)
        width = int((pdf.epw - _GUTTER) / _CHARACTER)
        for line in listing.lines:
            spans = [(kind, self._shown(text)) for kind, text in line.spans]
            wash = _WASHES["bad"] if line.marks else ""
            for index, row in enumerate(_wrapped(spans, width)):
                label = "" if index else str(line.number)
                self._row([("comment", f"{label:>4}  "), *row], wash)
            for mark in line.marks:
                for part in textwrap.wrap(self._shown(f"↑ {mark}"), width):
                    self._row([("", " " * 6 + part)], wash, ink=_TONES["bad"])
        if listing.lines_left_out:
            self._paragraph(f"... and {counted(listing.lines_left_out, 'more line')}", _FAINT)

    def _block(self, lines: Sequence[tuple[str, str]], wash: str, indent: float = 0) -> None:
        width = int((self._pdf.epw - indent) / _CHARACTER) - 2
        self._pdf.ln(0.6)
        for kind, line in lines:
            shown = self._shown(line)
            narrow = width * len(shown) // max(_width(shown), len(shown), 1) or 1
            for part in textwrap.wrap(shown, narrow, break_on_hyphens=False) or [""]:
                self._row([("", f" {part}")], _DIFFERENCES.get(kind, wash), indent)
        self._pdf.ln(1.2)

    def _row(self, spans: Sequence[Span], wash: str, indent: float = 0, ink: str = _INK) -> None:
        pdf = self._pdf
        self._make_room(_CODE_LINE)
        if wash:
            self._box(_MARGIN + indent, pdf.epw - indent, _CODE_LINE + 0.1, wash)
        pdf.set_x(_MARGIN + indent)
        for kind, text in spans:
            if text:
                self._style(MONO, "", _CODE_SIZE, COLOURS.get(kind, ink))
                pdf.cell(None, _CODE_LINE, self._shaped(text))
        pdf.ln(_CODE_LINE)

    def _opposite(self, left: str, right: str, size: float, height: float) -> None:
        pdf = self._pdf
        self._style(SANS, "B", size, _INK)
        pdf.cell(0, height, self._shaped(right), align="R", new_x="LMARGIN")
        width = pdf.epw - pdf.get_string_width(right) - 5
        self._lines(width, height, left)

    def _paragraph(self, text: str, ink: str, indent: float = 0) -> None:
        self._style(SANS, "", 9.5, ink)
        self._pdf.set_x(_MARGIN + indent)
        self._lines(0, _TEXT_LINE, text)

    def _lines(self, width: float, height: float, text: str) -> None:
        shaped = self._shaped(self._shown(text))
        self._pdf.multi_cell(width, height, shaped, align="L", new_x="LMARGIN", new_y="NEXT")

    def _box(self, x: float, width: float, height: float, colour: str) -> None:
        self._pdf.set_fill_color(colour)
        self._pdf.rect(x, self._pdf.y, width, height, "F")

    def _style(self, family: str, style: str, size: float, ink: str) -> None:
        self._pdf.set_font(family, style, size)
        self._pdf.set_text_color(ink)

    def _make_room(self, height: float) -> None:
        if self._pdf.will_page_break(height):
            self._pdf.add_page()

    def _shown(self, text: str) -> str:
        return self._fonts.for_text(printable(text).expandtabs(4))

    def _shaped(self, text: str) -> str:
        """Joined and right-to-left scripts need shaping. For all other text it is only slow."""
        self._pdf.set_text_shaping(not text.isascii())
        return text


def _wrapped(spans: Sequence[Span], width: int) -> Iterator[list[Span]]:
    """Rows of at most that many columns."""
    row: list[Span] = []
    used = 0
    for kind, text in spans:
        start = 0
        for position, character in enumerate(text):
            if used + _width(character) > width:
                yield [*row, (kind, text[start:position])]
                row, used, start = [], 0, position
            used += _width(character)
        row.append((kind, text[start:]))
    yield row


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)
