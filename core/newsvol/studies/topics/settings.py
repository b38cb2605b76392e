"""The topics study's settings."""

import datetime
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, field_validator

from newsvol.studies.settings import Setting
from newsvol.studies.topic_modelling.settings import TopicSettings

MOST_TRIED = 12
_TRIED = {"try_topics": "topics", "try_alphas": "alpha", "try_betas": "beta"}


class TopicsSettings(TopicSettings):
    start: Annotated[
        datetime.date | None,
        Setting("From", "The first session whose stories are read.", blank="First story"),
    ] = None
    end: Annotated[
        datetime.date | None, Setting("To", "The last session whose stories are read.", blank="Last story")
    ] = None
    market: Annotated[
        str,
        Setting(
            "Sessions of",
            "The ticker by whose exchange's sessions the stories are grouped.",
            advanced=True,
            blank="Most tickers' exchange",
            suggest="tickers",
        ),
    ] = ""
    tune: Annotated[
        bool, Setting("Sweep before each run", "Run the sweep, and fit what it recommends.", advanced=True)
    ] = False
    try_topics: Annotated[
        tuple[str, ...], Setting("Sweep: topics", "The numbers of topics that a sweep tries.", advanced=True)
    ] = ("10", "15", "20", "30", "40")
    try_alphas: Annotated[
        tuple[str, ...], Setting("Sweep: alphas", "The values of alpha that a sweep tries.", advanced=True)
    ] = ("0.03", "0.1", "0.3")
    try_betas: Annotated[
        tuple[str, ...], Setting("Sweep: betas", "The values of beta that a sweep tries.", advanced=True)
    ] = ("0.01",)
    try_seeds: Annotated[
        int,
        Setting("Sweep: seeds", "How many fits make each point of a sweep.", advanced=True),
        Field(ge=2, le=10),
    ] = 2

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """This study's one model is its engine, so the shared key `models` names that."""
        return super().parse({"engine" if key == "models" else key: value for key, value in values.items()})

    @field_validator(*_TRIED)
    @classmethod
    def _can_be_tried(cls, values: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        key = _TRIED[str(info.field_name)]
        described = cls.form_field(key)
        try:
            numbers = {getattr(TopicSettings.model_validate({key: value}), key) for value in values}
        except ValueError:
            kind = "whole numbers" if described.control == "integer" else "numbers"
            raise ValueError(f"give {kind} from {described.minimum} to {described.maximum}") from None
        if not 1 <= len(numbers) <= MOST_TRIED:
            raise ValueError(f"give from 1 to {MOST_TRIED} values")
        return tuple(f"{number:g}" for number in sorted(numbers))
