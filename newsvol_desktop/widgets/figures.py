"""A result's key figures, as a row of cards."""

from collections.abc import Iterable

from PySide6.QtWidgets import QHBoxLayout

from newsvol.studies.result import Figure
from newsvol_desktop.widgets.parts import ElidedLabel, column, frame, row


def figure_cards(figures: Iterable[Figure]) -> QHBoxLayout:
    """Each card's width follows its longest line."""
    cards = row(spacing=6)
    for figure in figures:
        lines = (
            ElidedLabel(figure.label, "small"),
            ElidedLabel(figure.value, "figure"),
            ElidedLabel(figure.beside, "small"),
        )
        card = frame(column(*lines, spacing=0, margins=(10, 6, 4, 6)), "card")
        cards.addWidget(card, max(card.fontMetrics().horizontalAdvance(line.text()) for line in lines) + 20)
    return cards
