"""The cells of a sweep, from values as they are typed."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from newsvol.errors import NewsVolError, SettingError
from newsvol.studies.setting_words import label_of
from newsvol.studies.settings import FormField, Settings
from newsvol.studies.study import Study

MOST_CELLS = 100


def sweepable(study: Study) -> list[FormField]:
    return [field for field in study.settings.form() if field.control != "rules"]


def suggested(settings: Settings, key: str) -> str:
    """Values to start from, as they are typed: every option, or a number with its half and its double."""
    field, value = settings.form_field(key), getattr(settings, key)
    if field.control not in ("integer", "number"):
        return as_typed(field, (True, False) if field.control == "flag" else list(field.setting.options))
    sound = []
    near = (value / 2, value, value * 2) if value else (-2, -1, 0, 1, 2)
    for each in dict.fromkeys(
        type(value)(min(max(each, field.minimum or 0), field.maximum or each)) for each in near
    ):
        with suppress(SettingError):
            sound.append(getattr(settings.parse(settings.model_dump() | {key: each}), key))
    return as_typed(field, sound)


def as_typed(field: FormField, values: Sequence[Any]) -> str:
    """Commas part the values, so spaces part the items of one, and words that hold a comma cannot be used."""

    def text(value: Any) -> str:
        if isinstance(value, list):
            return text(value[0]) if len(value) == 1 else " ".join(map(str, value))
        if isinstance(value, bool):
            return "Yes" if value else "No"
        words = field.setting.options.get(value, ",")
        return str(value).removesuffix(".0") if "," in words else words

    return ", ".join(map(text, values))


def plan(study: Study, settings: Settings, values: Mapping[str, Sequence[Any] | str]) -> list[Settings]:
    """Each cell's settings, with the last key varying fastest. Values may be one text, parted by commas."""
    if not study.forecasts:
        raise NewsVolError(
            f"The {study.name} study makes no test to sweep. Its setting 'tune' searches a grid."
        )
    if not 1 <= len(values) <= 2:
        raise NewsVolError("A sweep varies one or two settings.")
    axes = {key: _axis(study, key, typed) for key, typed in values.items()}
    if (size := len(list(product(*axes.values())))) > MOST_CELLS:
        raise NewsVolError(
            f"A sweep may have {MOST_CELLS} cells, and this one has {size:,}. Give fewer values."
        )
    base = settings.model_dump()
    cells = [
        study.settings.parse(base | dict(zip(axes, cell, strict=True))) for cell in product(*axes.values())
    ]
    cells = list({cell.model_dump_json(): cell for cell in cells}.values())
    for key in axes:
        if len({getattr(cell, key) for cell in cells}) < 2:
            raise SettingError(
                key, f"Give {label_of(settings, key)} two or more different values, with commas between."
            )
    return cells


def _axis(study: Study, key: str, typed: Sequence[Any] | str) -> list[Any]:
    """An option may be typed in its words. An unknown key is left for the settings to refuse."""
    values = (
        [value.strip() for value in typed.split(",") if value.strip()]
        if isinstance(typed, str)
        else list(typed)
    )
    if key not in study.settings.model_fields:
        study.settings.parse({key: ""})
    field = next((field for field in sweepable(study) if field.key == key), None)
    if field is None:
        raise SettingError(key, f"'{key}' cannot be swept.")
    if len(values) > MOST_CELLS:
        raise SettingError(key, f"A sweep may have {MOST_CELLS} cells. Give fewer values.")
    options = {words.lower(): option for option, words in field.setting.options.items()}
    options |= {str(option).lower(): option for option in field.setting.options}
    return [options.get(str(value).lower(), value) for value in values]
