"""A report as one page that needs no other file, and runs no script."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

from markupsafe import Markup

from adapters import outline, templates
from adapters.colouring import COLOURS, Span
from runner.report import Figure, Report
from runner.settings import Settings
from runner.submission import File


def render(report: Report, settings: Settings, files: Sequence[File] = (), name: str = "") -> bytes:
    """`name` is the student's, where an export or a roster gives it."""
    page = outline.of(report, files, name)
    return templates.fill("report.html", page=page, colours=COLOURS, code=_code, picture=_picture)


def _code(spans: Sequence[Span]) -> Markup:
    """Here and not in the template, which would spend most of a class's time on this loop."""
    parts = (
        f'<span class="{kind}">{escape(text)}</span>' if kind else escape(text)
        for kind, text in spans
    )
    return Markup("".join(parts))


def _picture(figure: Figure) -> str:
    """As an image, a drawing can neither run a script nor restyle the page."""
    return "data:image/svg+xml;base64," + b64encode(figure.svg.encode(errors="replace")).decode()
