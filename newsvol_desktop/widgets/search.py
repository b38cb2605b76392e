"""The box in which a search or a filter is typed."""

from PySide6.QtWidgets import QLineEdit

from newsvol_desktop import theme


def search_box(prompt: str) -> QLineEdit:
    box = QLineEdit(placeholderText=prompt, clearButtonEnabled=True)
    box.setAccessibleName(prompt)
    box.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    return box
