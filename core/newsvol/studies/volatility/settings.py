"""The volatility study's settings."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, field_validator

from newsvol.studies.settings import Setting, Settings

MODELS = {
    "har": "HAR",
    "har_cj": "HAR-CJ",
    "lhar": "LHAR",
    "lhar_news": "LHAR with news",
    "harq": "HARQ",
    "shar": "SHAR",
    "garch": "GARCH",
    "pooled": "Pooled LHAR",
    "pooled_news": "Pooled LHAR with news",
    "xgboost": "XGBoost",
    "xgboost_news": "XGBoost with news",
    "combined_prices": "Combined, no news",
    "combined": "Combined",
}
# Each model that reads news, and the same estimator without it. The first pair in a run gives the verdict.
TWINS = {
    "combined": "combined_prices",
    "lhar_news": "lhar",
    "pooled_news": "pooled",
    "xgboost_news": "xgboost",
}
SOURCES = {
    "best": "The best that each has",
    "bars": "Intraday bars",
    "realized": "Imported measures",
    "range": "Daily range",
    "returns": "Squared returns",
}
HORIZONS = {1: "1 session", 5: "5 sessions", 22: "22 sessions"}


def _default_topic_rules() -> dict[str, str]:
    from newsvol.text.topics import default_topic_rules

    return default_topic_rules()


class VolatilitySettings(Settings):
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": {
            "models": ("lhar", "lhar_news"),
            "min_window": 1000,
            "window": 1000,
            "refit_every": 1,
            "penalise_har": True,
        }
    }

    models: Annotated[
        tuple[str, ...],
        Setting("Models", "A model that reads news always brings its no-news twin.", options=MODELS),
    ] = ("har", "lhar", "lhar_news", "combined")
    horizons: Annotated[
        tuple[int, ...],
        Setting("Horizons", "Forecast the mean variance over this many sessions.", options=HORIZONS),
    ] = (1,)
    origin: Annotated[
        Literal["open", "previous_close"],
        Setting(
            "Forecast at",
            "At the previous close, neither the opening gap nor overnight news is known.",
            options={"open": "The open", "previous_close": "The previous close"},
        ),
    ] = "open"
    window: Annotated[
        int,
        Setting("Window", "Training windows grow to this length and then roll.", "sessions", advanced=True),
        Field(ge=50, le=10_000),
    ] = 1000
    min_window: Annotated[
        int,
        Setting("Warm-up", "The shortest training window.", "sessions", advanced=True),
        Field(ge=50, le=10_000, validate_default=True),
    ] = 250
    refit_every: Annotated[
        int,
        Setting("Refit every", "How often the models are fitted again.", "sessions", advanced=True),
        Field(ge=1, le=1000),
    ] = 22
    penalise_har: Annotated[
        bool,
        Setting(
            "Penalise HAR terms",
            "Let the LASSO shrink the price terms too, as the paper does.",
            advanced=True,
        ),
    ] = False
    lasso_rule: Annotated[
        Literal["one_se", "min"],
        Setting(
            "LASSO penalty",
            "The least error lets in more news measures, and with them more noise.",
            advanced=True,
            options={"one_se": "One standard error", "min": "Least error"},
        ),
    ] = "one_se"
    variance: Annotated[
        str,
        Setting(
            "Variance from",
            "The best is the first of these that a ticker has when its forecasts begin.",
            advanced=True,
            options=SOURCES,
        ),
    ] = "best"
    range_estimator: Annotated[
        Literal["garman_klass", "parkinson", "rogers_satchell"],
        Setting(
            "Range estimator",
            "The variance of a ticker that has daily bars alone.",
            advanced=True,
            options={
                "garman_klass": "Garman-Klass",
                "parkinson": "Parkinson",
                "rogers_satchell": "Rogers-Satchell",
            },
        ),
    ] = "garman_klass"
    jump_level: Annotated[
        float,
        Setting("Jump test level", "The confidence at which the C-Tz test declares a jump.", advanced=True),
        Field(ge=0.5, le=0.99999),
    ] = 0.999
    interval: Annotated[
        float,
        Setting("Interval", "The share of outcomes that a forecast interval should hold.", advanced=True),
        Field(ge=0.5, le=0.99),
    ] = 0.9
    word_list: Annotated[
        str,
        Setting(
            "Word list",
            "The list that gives each story's sentiment; 'builtin' is NewsVol's own.",
            advanced=True,
            blank="Last imported, else built-in",
            suggest="wordlist",
        ),
    ] = ""
    search_term: Annotated[
        str,
        Setting(
            "Search term",
            "The search interest to use for a ticker that has none under its own symbol or company name.",
            advanced=True,
            blank="None",
            suggest="trends",
        ),
    ] = ""
    fitted_topics: Annotated[
        int,
        Setting(
            "Fitted topics",
            "Fit this many topics to the headlines from before the first forecast, and add their shares to the "
            "news measures. 0 fits none.",
            advanced=True,
        ),
        Field(ge=0, le=100),
    ] = 0
    topic_rules: Annotated[
        dict[str, str],
        Setting(
            "Topic rules",
            "Keywords, separated by commas, that give a topic to a story with none. "
            "A trailing * matches any ending.",
            advanced=True,
        ),
        Field(default_factory=_default_topic_rules),
    ]

    @field_validator("fitted_topics")
    @classmethod
    def _topics_are_several(cls, topics: int) -> int:
        if topics == 1:
            raise ValueError("fit two or more, or 0 for none")
        return topics

    @property
    def all_models(self) -> list[str]:
        """The chosen models and their twins."""
        chosen = {*self.models, *(TWINS[model] for model in self.models if model in TWINS)}
        return [model for model in MODELS if model in chosen]
