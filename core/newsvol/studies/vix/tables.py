"""The words that go with the VIX study's tables."""

from newsvol.studies.result import P_VALUE, Column, Wording
from newsvol.studies.topic_modelling.stories import STORY_COLUMNS
from newsvol.studies.vix.settings import MODELS, TARGETS
from newsvol.studies.vix.trading import ALWAYS_SHORT

WORDS = MODELS | TARGETS | {ALWAYS_SHORT: "Always short"}
_COLUMNS = STORY_COLUMNS | {
    "forecast": Column("Forecast", ".4f"),
    "actual": Column("Actual", ".4f"),
    "nobs": Column("Sessions", ","),
    "mse": Column("Squared error", ".5f"),
    "relative": Column("Over baseline", ".4f"),
    "mae": Column("Absolute error", ".4f"),
    "hits": Column("Direction called", ".1%"),
    "auc": Column("AUC", ".3f"),
    "saving": Column("Error saved", "+.2%"),
    "statistic": Column("t", ".2f"),
    "p": Column("Diebold-Mariano p", P_VALUE),
    "clark_west_p": Column("Clark-West p", P_VALUE),
    "false_rate": Column("False rises", ".1%"),
    "true_rate": Column("Rises caught", ".1%"),
    "chance": Column("Forecast chance", ".1%"),
    "rose": Column("Rose", ".1%"),
    "size": Column("Mean size of effect", ".5f"),
    "part": Column("Part of all effects", ".1%"),
    "effect": Column("Effect", "+.5f"),
    "choice": Column("Best on validation"),
    "weight": Column("Weight", ".3f"),
    "fits": Column("Refits that had it", ","),
    "vix": Column("VIX", ".2f"),
    "annual_return": Column("Return a year", "+.1%"),
    "sharpe": Column("Sharpe ratio", ".2f"),
    "drawdown": Column("Worst drawdown", ".1%"),
    "invested": Column("Mean position", ".0%"),
    "turnover": Column("Turnover a year", ",.0f"),
    "unpriced": Column("Sessions with no price", ","),
    "position": Column("Position", "+.2f"),
    "profit": Column("Net return", "+.2%"),
}
_TITLES = {
    "accuracy": (
        "Losses",
        "The baseline is the random walk for a change, and the majority class for a direction.",
    ),
    "tests": (
        "Tests",
        "One-sided, and not corrected for their number. Only the run's first gives the verdict.",
    ),
    "drivers": ("Each topic's contribution", "The errors saved add up to the model's saving over its twin."),
    "forecasts": ("Forecasts", ""),
    "pending": ("Forecasts that await their outcome", ""),
    "fits": ("Refits", "A stage is weighted only if its t on the validation blocks is over 2."),
    "topics": ("Topics across the refits", ""),
    "words": ("Each topic's words", "Mean weights over the refits that had the topic."),
    "contributions": ("Each topic's effect on each forecast", ""),
    "stories": ("Each story's topics", "As the fit in use at its session saw it."),
    "roc": ("ROC curves", ""),
    "calibration": ("Calibration", ""),
    "sessions": ("VIX by session", ""),
    "trading": (
        "Trading test",
        "Net of costs. It trades at the very close at which the forecast is made, which flatters it.",
    ),
    "trades": ("Positions and returns", "A return runs from the date's close to the next."),
}
_BLANKS = {
    "accuracy": {"auc": "AUC needs both a rise and a fall"},
    "tests": {"clark_west_p": "Clark-West applies only to a model that nests the other"},
    "drivers": {"part": "no topic had any effect"},
    "trading": {"sharpe": "returns that never vary have no Sharpe ratio"},
}
as_tables = Wording(_TITLES, _COLUMNS, WORDS, _BLANKS).tables
