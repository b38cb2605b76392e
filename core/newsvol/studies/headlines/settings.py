"""The headlines study's settings."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from newsvol.studies.settings import Setting, Settings

MODELS = {
    "null_classifier": "Null classifier",
    "prices_only": "Prices only",
    "logit_prices": "Logit, text and prices",
    "logit": "Logit",
    "svm": "SVM",
    "dense": "Dense network",
    "lstm": "LSTM",
    "fasttext": "fastText",
}
# The verdict's comparison: one estimator, with and without the words.
WITH_NEWS, TWIN = "logit_prices", "prices_only"
NULL = "null_classifier"
TEXT_MODELS = {model: words for model, words in MODELS.items() if model not in (NULL, TWIN)}
TARGETS = {"trend": "Trend", "growth_volatility": "Growth volatility", "fall_volatility": "Fall volatility"}


class HeadlinesSettings(Settings):
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": {
            "models": ("null_classifier", "logit", "svm", "dense", "lstm", "fasttext"),
            "stem": False,
            "lime_samples": 5000,
        }
    }

    market: Annotated[
        str,
        Setting(
            "Market",
            "The index against which drift and beta are measured. By default it is the market factor, or else "
            "the equal-weighted stocks.",
            blank="Factor, else the stocks",
            suggest="tickers",
        ),
    ] = ""
    models: Annotated[
        tuple[str, ...],
        Setting(
            "Models",
            "Any model of text brings the verdict's pair: prices alone, and text with prices. "
            "The SVM, the networks and fastText take minutes.",
            options=MODELS,
        ),
    ] = ("null_classifier", "prices_only", "logit_prices", "logit")
    targets: Annotated[
        tuple[str, ...],
        Setting(
            "Targets",
            "Trend: the drift beats the market's. Growth and fall volatility: the stock is among the calmest "
            "quarter of those that rose, or of those that fell, in the period before.",
            options=TARGETS,
        ),
    ] = tuple(TARGETS)
    period: Annotated[
        Literal["quarter", "month"],
        Setting(
            "Period",
            "One period's headlines forecast the next period.",
            options={"quarter": "Quarter", "month": "Month"},
        ),
    ] = "quarter"
    window: Annotated[
        int,
        Setting("Window", "Training windows grow to this length and then roll.", "periods", advanced=True),
        Field(ge=2, le=600),
    ] = 24
    min_window: Annotated[
        int,
        Setting(
            "Warm-up",
            "The periods before the first forecast. Fits begin halfway, to give calibration its first outcomes.",
            "periods",
            advanced=True,
        ),
        Field(ge=2, le=600, validate_default=True),
    ] = 4
    min_stories: Annotated[
        int,
        Setting("Fewest stories", "A stock with fewer in a period is not forecast.", advanced=True),
        Field(ge=1, le=10_000),
    ] = 1
    adjust_for_beta: Annotated[
        bool,
        Setting(
            "Adjust volatility for beta",
            "Divide it by beta less the least beta plus 0.1. Otherwise stocks are ranked by raw volatility.",
            advanced=True,
        ),
    ] = True
    stem: Annotated[
        bool, Setting("Stem words", "Count 'technology' and 'technologies' as one word.", advanced=True)
    ] = True
    explain: Annotated[
        str,
        Setting(
            "Explain",
            "The model whose LIME words are saved with the run; if it was not run, text and prices. "
            "The pane explains any other on request.",
            advanced=True,
            options=TEXT_MODELS,
        ),
    ] = "logit"
    lime_documents: Annotated[
        int,
        Setting(
            "LIME documents",
            "The most true positives, and the most true negatives, that are explained for a target.",
            advanced=True,
        ),
        Field(ge=0, le=10_000),
    ] = 350
    lime_samples: Annotated[
        int,
        Setting("LIME samples", "The altered copies of each document.", advanced=True),
        Field(ge=100, le=20_000),
    ] = 2000
    lime_words: Annotated[
        int, Setting("LIME words", "The words in each explanation.", advanced=True), Field(ge=1, le=50)
    ] = 8
    lime_floor: Annotated[
        int,
        Setting(
            "LIME frequency floor",
            "A word in fewer explanations is left out of the ranking.",
            "documents",
            advanced=True,
        ),
        Field(ge=1, le=1000),
    ] = 5

    @property
    def all_models(self) -> list[str]:
        """The chosen models, the null classifier and, with any model of text, the verdict's pair."""
        pair = (WITH_NEWS, TWIN) if TEXT_MODELS.keys() & self.models else ()
        return [model for model in MODELS if model in (NULL, *pair, *self.models)]

    @property
    def explained_model(self) -> str | None:
        return next((model for model in (self.explain, WITH_NEWS) if model in self.all_models), None)
