"""The few questions that the window must ask in a dialog. File dialogs start where the last one ended."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from newsvol_desktop.workspace import PROJECT_SUFFIX

PROJECTS = f"NewsVol projects (*{PROJECT_SUFFIX})"


def choose_files(parent: QWidget, title: str, kinds: str = "", *, several: bool = False) -> list[Path]:
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def choose_folder(parent: QWidget, title: str) -> Path | None:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return next(iter(_chosen(dialog)), None)


def choose_target(parent: QWidget, title: str, name: str, kinds: str, *, replace: bool = True) -> Path | None:
    """Where to save. A name typed without a suffix gets that of `name`."""
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replace)
    name = "".join("-" if sign in '\\/:*?"<>|' else sign for sign in name)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    return next(iter(_chosen(dialog)), None)


def confirm(parent: QWidget, question: str, consequence: str, verb: str) -> bool:
    """Ask before something that cannot be undone. Enter and Escape both decline."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "NewsVol", f"{question}\n\n{consequence}", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    agree = box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agree


def _chosen(dialog: QFileDialog) -> list[Path]:
    chosen = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    return chosen
