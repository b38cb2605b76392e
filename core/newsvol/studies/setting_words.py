"""Settings as a reader sees them."""

import pandas as pd

from newsvol.studies.result import Table
from newsvol.studies.settings import Settings


def label_of(settings: Settings, key: str) -> str:
    return settings.form_field(key).setting.label


def in_words(settings: Settings, key: str) -> str:
    """One setting's value, with its unit, or what its being blank means."""
    setting, value = settings.form_field(key).setting, getattr(settings, key)
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, dict):
        return "; ".join(f"{name}: {rule}" for name, rule in value.items())
    values = value if isinstance(value, tuple) else () if value in (None, "") else (value,)
    words = ", ".join(str(setting.options.get(each, each)) for each in values)
    if isinstance(value, float):
        words = words.removesuffix(".0")
    unit = setting.unit.removesuffix("s") if value == 1 else setting.unit
    return f"{words} {unit}".strip() if words else setting.blank or "None"


def differing(settings: Settings, other: Settings) -> list[str]:
    """The keys whose values differ between two settings of one study."""
    return [key for key, value in settings if value != getattr(other, key)]


def settings_table(settings: Settings, title: str = "Settings") -> Table:
    lines = [(label_of(settings, key), in_words(settings, key)) for key, _ in settings]
    return Table(title, pd.DataFrame(lines, columns=["setting", "value"]))
