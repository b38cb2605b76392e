"""Settings as a reader sees them."""

from collections.abc import Sequence

import pandas as pd

from newsvol.studies.result import Table
from newsvol.studies.settings import Settings

LONGEST_VALUE = 60


def label_of(settings: Settings, key: str) -> str:
    return settings.form_field(key).setting.label


def in_words(settings: Settings, key: str, beside: Sequence[Settings] = ()) -> str:
    """One setting's value with its unit, or what a blank means. Rules that all `beside` share are left out."""
    setting, value = settings.form_field(key).setting, getattr(settings, key)
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, dict):
        others = [getattr(other, key) for other in beside] or [{}]
        names = dict.fromkeys(name for rules in (value, *others) for name in rules)
        unshared = (name for name in names if any(rules.get(name) != value.get(name) for rules in others))
        return "; ".join(f"{name}: {value.get(name, 'no rule')}" for name in unshared)
    values = value if isinstance(value, tuple) else () if value in (None, "") else (value,)
    words = ", ".join(str(setting.options.get(each, each)) for each in values)
    if isinstance(value, float):
        words = words.removesuffix(".0")
    unit = setting.unit.removesuffix("s") if value == 1 else setting.unit
    return f"{words} {unit}".strip().replace(" %", "%") if words else setting.blank or "None"


def changes_from(base: Settings, settings: Settings) -> str:
    """Those of a study's settings that differ from `base`, on one line."""
    changed = {key: in_words(settings, key, [base]) for key, value in settings if value != getattr(base, key)}
    return "; ".join(
        f"{label_of(settings, key)}: {words[:LONGEST_VALUE]}{'…' * (len(words) > LONGEST_VALUE)}"
        for key, words in changed.items()
    )


def beyond_defaults(settings: Settings) -> str:
    return changes_from(type(settings)(), settings)


def starting_point(settings: Settings) -> str:
    """What a sweep holds fixed, as a sentence."""
    changes = beyond_defaults(settings)
    return f"From the defaults{', but for ' * bool(changes)}{changes}."


def settings_table(settings: Settings, title: str = "Settings") -> Table:
    lines = [(label_of(settings, key), in_words(settings, key)) for key, _ in settings]
    return Table(title, pd.DataFrame(lines, columns=["setting", "value"]))
