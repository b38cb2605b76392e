"""A study's settings, declared once for the form, `--set`, the settings file and the validation."""

import datetime
import difflib
import re
import tomllib
import typing
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from newsvol.errors import NewsVolError, SettingError

Control = Literal["flag", "integer", "number", "date", "text", "choice", "choices", "names", "rules"]


@dataclass(frozen=True)
class Setting:
    """How to show one setting; it rides on the field as `Annotated[type, Setting(...)]`.

    `options` maps each allowed value to its words. `suggest` names what in the project the values come from
    ("tickers", or a kind of data), and `blank` says what an empty value means.
    """

    label: str
    help: str
    unit: str = ""
    advanced: bool = False
    blank: str = ""
    suggest: str = ""
    options: Mapping[Any, str] = field(default_factory=dict)


@dataclass(frozen=True)
class FormField:
    """All that a form or a help page needs to know of a setting.

    A "choice" holds one of the options and "choices" several; "names" holds any list of words, and "rules"
    a mapping from name to text.
    """

    key: str
    control: Control
    setting: Setting
    default: Any
    minimum: float | None
    maximum: float | None


class Settings(BaseModel):
    """The settings that every study shares. A study adds its own, and its named `presets`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
    presets: ClassVar[dict[str, dict[str, Any]]] = {}

    tickers: typing.Annotated[
        tuple[str, ...],
        Setting("Tickers", "The tickers to study.", blank="All that have news", suggest="tickers"),
    ] = ()
    start: typing.Annotated[
        datetime.date | None, Setting("From", "The first session to forecast.", blank="After the warm-up")
    ] = None
    end: typing.Annotated[
        datetime.date | None, Setting("To", "The last session to forecast.", blank="End of the news")
    ] = None
    market: typing.Annotated[
        str,
        Setting(
            "Market",
            "The index's ticker. It is studied with all the news. By default the market's return is the "
            "market factor, or else that of the equal-weighted stocks.",
            advanced=True,
            blank="Factor, else the stocks",
            suggest="tickers",
        ),
    ] = ""
    seed: typing.Annotated[
        int, Setting("Seed", "Fixes every random draw.", advanced=True), Field(ge=0, le=2**31 - 1)
    ] = 0

    @field_validator("*", mode="before")
    @classmethod
    def _read_as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        """Accept what a person types: a list with commas, an option in any case, a blank for no date."""
        described = cls.form_field(str(info.field_name))
        if described.control == "date":
            return _date(value)
        if described.control == "choice":
            return _option(value, described.setting)
        if described.control not in ("choices", "names"):
            return value
        typed = value if isinstance(value, list | tuple) else str(value).replace(",", " ").split()
        if described.control == "choices":
            if not typed:
                raise ValueError("choose at least one")
            typed = [_option(item, described.setting) for item in typed]
        return tuple(dict.fromkeys(typed))

    @field_validator("tickers")
    @classmethod
    def _spell_tickers(cls, tickers: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(_ticker(ticker) for ticker in tickers))

    @field_validator("market")
    @classmethod
    def _spell_market(cls, market: str) -> str:
        return market and _ticker(market)

    @field_validator("end")
    @classmethod
    def _end_follows_start(cls, end: datetime.date | None, info: ValidationInfo) -> datetime.date | None:
        start = info.data.get("start")
        if start and end and end < start:
            raise ValueError(f"it is before the start, {start}")
        return end

    @field_validator("min_window", check_fields=False)
    @classmethod
    def _warm_up_fits_window(cls, min_window: int, info: ValidationInfo) -> int:
        """For the studies that have a `window` and, after it, a `min_window`."""
        if min_window > info.data.get("window", min_window):
            raise ValueError(f"it is longer than the window, {info.data['window']}")
        return min_window

    @classmethod
    def form_field(cls, key: str) -> FormField:
        info = cls.model_fields[key]
        setting = next(item for item in info.metadata if isinstance(item, Setting))
        minimum, maximum = (
            next((getattr(item, bound) for item in info.metadata if hasattr(item, bound)), None)
            for bound in ("ge", "le")
        )
        default = info.get_default(call_default_factory=True)
        return FormField(key, _control(info.annotation, setting), setting, default, minimum, maximum)

    @classmethod
    def form(cls) -> list[FormField]:
        return [cls.form_field(key) for key in cls.model_fields]

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Validate typed or stored values. The key `preset` names values that apply beneath the others."""
        values = dict(values)
        if preset := values.pop("preset", None):
            if preset not in cls.presets:
                raise SettingError(
                    "preset", f"There is no preset '{preset}'. Choose from: {', '.join(cls.presets)}."
                )
            values = cls.presets[preset] | values
        for key in values.keys() - cls.model_fields.keys():
            near = difflib.get_close_matches(key.lower(), cls.model_fields, 1)
            hint = (
                f"Did you mean '{near[0]}'?" if near else f"The settings are: {', '.join(cls.model_fields)}."
            )
            raise SettingError(key, f"There is no setting '{key}'. {hint}")
        try:
            return cls(**values)
        except ValidationError as invalid:
            error = invalid.errors()[0]
            key = str(error["loc"][0])
            reason = error["msg"].removeprefix("Value error, ")
            label = cls.form_field(key).setting.label
            raise SettingError(
                key, f"{label} cannot be '{error['input']}': {reason[0].lower()}{reason[1:]}."
            ) from None

    def only(self, *keys: str) -> Self:
        """For a cached task, which then does not depend on the other settings. Reading one of those fails."""
        narrowed = self.model_copy()
        for key in set(vars(self)) - set(keys):
            del vars(narrowed)[key]
        return narrowed

    def without(self, *keys: str) -> Self:
        return self.only(*(key for key in vars(self) if key not in keys))

    def builds_on(self, earlier: Self) -> bool:
        """Whether these differ from an earlier run's only in what the study can `amend` without fitting again."""
        return False

    def to_toml(self) -> str:
        return tomli_w.dumps(self.model_dump(exclude_none=True))


def read_settings_file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise NewsVolError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise NewsVolError(f"{path} is not a TOML settings file: {error}.") from None


def _date(typed: Any) -> datetime.date | None:
    if not typed or isinstance(typed, datetime.date):
        return typed or None
    try:
        return datetime.datetime.strptime(re.sub(r"[-/.]", "-", str(typed).strip()), "%Y-%m-%d").date()
    except ValueError:
        raise ValueError("write a date as YYYY-MM-DD") from None


def _ticker(typed: str) -> str:
    from newsvol.importing.tickers import clean_ticker

    return clean_ticker(typed) or typed


def _option(typed: Any, setting: Setting) -> Any:
    for option in setting.options:
        if str(option).lower() == str(typed).strip().lower():
            return option
    raise ValueError(f"choose from {', '.join(map(str, setting.options))}")


def _control(annotation: Any, setting: Setting) -> Control:
    if typing.get_origin(annotation) is tuple:
        return "choices" if setting.options else "names"
    if setting.options:
        return "choice"
    if typing.get_origin(annotation) is dict:
        return "rules"
    controls: dict[Any, Control] = {bool: "flag", int: "integer", float: "number", str: "text"}
    return "date" if annotation == datetime.date | None else controls[annotation]
