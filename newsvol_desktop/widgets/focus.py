"""Where Tab goes, and the ring that shows it."""

from functools import cmp_to_key

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from newsvol_desktop.widgets.parts import scroller_of


class FocusRing(QWidget):
    """Outlines a control until it loses the focus. A click gives none, since the pointer shows where it was."""

    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setGeometry(control.rect())
        control.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        elif event.type() == QEvent.Type.FocusOut and not _is_behind_popup(watched):
            self.hide()
            self.deleteLater()
        return False


def pass_focus(page: QWidget, forward: bool) -> bool:
    """Give the focus to the next control as the page reads. Qt's own order is that in which they were made."""
    current = page.window().focusWidget()
    stops = _stops(page, current)[:: 1 if forward else -1]
    following = stops[stops.index(current) + 1 :] + stops if current in stops else stops
    target = next((stop for stop in following if _takes_tab(stop)), None)
    if target is None or target is current:
        return False
    # Qt also passes the focus on when its holder is hidden or disabled, with no key pressed.
    keyed = current is None or (current.isVisible() and current.isEnabled()) or _has_ring(current)
    target.setFocus(Qt.FocusReason.TabFocusReason if keyed else Qt.FocusReason.OtherFocusReason)
    if keyed:
        FocusRing(target)
        if scroller := scroller_of(target):
            scroller.ensureWidgetVisible(target, 0, 30)
    return True


def _stops(widget: QWidget, current: QWidget | None) -> list[QWidget]:
    children = [
        child
        for child in widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        if not child.isWindow() and (child.isVisible() or (current and child.isAncestorOf(current)))
    ]
    within = [
        stop for child in sorted(children, key=cmp_to_key(_reads_after)) for stop in _stops(child, current)
    ]
    # A page needs a stop of its own only if there is no other way to scroll it.
    needless = isinstance(widget, QScrollArea) and (within or not widget.verticalScrollBar().maximum())
    return [widget, *within] if widget is current or (_takes_tab(widget) and not needless) else within


def _reads_after(one: QWidget, other: QWidget) -> int:
    abreast = one.y() < other.geometry().bottom() and other.y() < one.geometry().bottom()
    return one.x() - other.x() if abreast else one.y() - other.y()


def _takes_tab(widget: QWidget) -> bool:
    wanted = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value and widget.focusProxy() is None
    return bool(wanted) and widget.isVisible() and widget.isEnabled()


def _has_ring(control: QWidget) -> bool:
    return control.findChild(FocusRing) is not None


def _is_behind_popup(control: QObject) -> bool:
    """A control with its menu open, or in a window that is not active, is still where Tab will go on from."""
    return isinstance(control, QWidget) and control.window().focusWidget() is control
