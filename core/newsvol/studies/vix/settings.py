"""The VIX study's settings."""

import datetime
from typing import Annotated

from pydantic import Field, field_validator

from newsvol.studies.settings import Setting
from newsvol.studies.topic_modelling.settings import TopicSettings

MODELS = {
    "random_walk": "Random walk",
    "majority": "Majority class",
    "har": "HAR",
    "xgboost": "XGBoost, prices",
    "xgboost_topics": "XGBoost with topics",
    "linear": "Linear, prices",
    "linear_topics": "Linear with topics",
    "naive_bayes": "Naive Bayes, prices",
    "naive_bayes_topics": "Naive Bayes with topics",
}
# Each model that reads topics, and its twin without them. The first pair in a run gives the verdict.
TWINS = {"xgboost_topics": "xgboost", "linear_topics": "linear", "naive_bayes_topics": "naive_bayes"}
# Each kind of target, and the forecast that knows nothing.
BASELINES = {"change": "random_walk", "rise": "majority"}
HORIZONS = {1: "1 session", 5: "5 sessions", 22: "22 sessions"}


class VixSettings(TopicSettings):
    start: Annotated[
        datetime.date | None,
        Setting("From", "The first session at whose close a forecast is made.", blank="After the warm-up"),
    ] = None
    market: Annotated[
        str,
        Setting(
            "Market",
            "The index whose returns the prices-only models read.",
            advanced=True,
            blank="The market factor",
            suggest="tickers",
        ),
    ] = ""
    models: Annotated[
        tuple[str, ...],
        Setting(
            "Models",
            "A model with topics brings its twin. The random walk and the majority class always run.",
            options=MODELS,
        ),
    ] = ("har", *TWINS)
    horizons: Annotated[
        tuple[int, ...], Setting("Horizons", "Forecast the change over this many sessions.", options=HORIZONS)
    ] = tuple(HORIZONS)
    trade: Annotated[
        str,
        Setting(
            "Trade",
            "A VIX futures series or an exchange-traded product, to hold long or short as the forecasts say.",
            advanced=True,
            blank="No trading test",
            suggest="tradable",
        ),
    ] = ""
    cost: Annotated[
        float,
        Setting("Trading cost", "Paid on each unit bought or sold.", "basis points", advanced=True),
        Field(ge=0, le=1000),
    ] = 10.0
    borrowing: Annotated[
        float,
        Setting("Borrowing cost", "Paid while short.", "% a year", advanced=True),
        Field(ge=0, le=100),
    ] = 3.0
    window: Annotated[
        int,
        Setting("Window", "Training windows grow to this length and then roll.", "sessions", advanced=True),
        Field(ge=60, le=10_000),
    ] = 1000
    min_window: Annotated[
        int,
        Setting("Warm-up", "The shortest training window.", "sessions", advanced=True),
        Field(ge=60, le=10_000, validate_default=True),
    ] = 250
    refit_every: Annotated[
        int,
        Setting(
            "Refit every", "How often topics and forecasters are fitted again.", "sessions", advanced=True
        ),
        Field(ge=1, le=1000),
    ] = 63
    word_list: Annotated[
        str,
        Setting(
            "Word list",
            "The list that gives each story's tone; 'builtin' is NewsVol's own.",
            advanced=True,
            blank="Last imported, else built-in",
            suggest="wordlist",
        ),
    ] = ""

    @field_validator("trade")
    @classmethod
    def _can_be_traded(cls, trade: str) -> str:
        if trade.strip().upper().lstrip("^") == "VIX":
            raise ValueError("spot VIX cannot be traded; import a futures series or a product such as VXX")
        return trade.strip()

    @property
    def pairs(self) -> dict[str, str]:
        return {model: twin for model, twin in TWINS.items() if model in self.models}

    @property
    def all_models(self) -> list[str]:
        chosen = {*self.models, *self.pairs.values(), *BASELINES.values()}
        return [model for model in MODELS if model in chosen]


def target_of(kind: str, horizon: int) -> str:
    return f"{kind}_h{horizon}"


def parts_of(target: str) -> tuple[str, int]:
    kind, _, horizon = target.partition("_h")
    return kind, int(horizon)


TARGETS = {
    target_of(kind, horizon): f"{words}, {length}"
    for kind, words in (("change", "Change"), ("rise", "Direction"))
    for horizon, length in HORIZONS.items()
}
