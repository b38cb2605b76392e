"""The words of the volatility study's tables."""

from newsvol.evaluation.losses import LOSSES
from newsvol.studies.result import P_VALUE, Column, Wording
from newsvol.studies.volatility.scores import ROLLING_SESSIONS, target_of
from newsvol.studies.volatility.settings import HORIZONS, MODELS

TARGETS = {target_of(horizon): words for horizon, words in HORIZONS.items()}
LOSS_NAMES = {name: loss.label for name, loss in LOSSES.items()}

_TITLES = {
    "forecasts": ("Forecasts", "Out of sample, in percent squared."),
    "intervals": ("Forecast intervals", "From each fit's own errors on its training rows."),
    "pending": ("Open forecasts", "Their outcome is not yet known."),
    "accuracy": (
        "Accuracy",
        "Lower losses are better; models are ranked by QLIKE. Those with a confidence set p of 0.05 or more "
        "cannot be told from the best.",
    ),
    "tests": (
        "Does news help?",
        "Diebold-Mariano on the stocks' mean gain by date, one-sided. The shares count stocks whose own test "
        "rejects at 5% after Holm's correction. On a news day a story came since the close two sessions before.",
    ),
    "by_stock": ("By stock", "QLIKE with and without news. The p-value is two-sided and Holm-corrected."),
    "cumulative_gain": ("Cumulative gain", "The twin's QLIKE less the model's, summed over the sessions."),
    "rolling_test": (
        "Rolling test",
        f"The share of stocks on which news was better or worse at 5%, over {ROLLING_SESSIONS} forecasts.",
    ),
    "selected": (
        "Most selected, in sample",
        "The share of stocks whose LASSO on the whole period took the measure.",
    ),
    "selected_rolling": (
        "Most selected, walking forward",
        "The share of the period's LASSO fits that took it.",
    ),
    "news_weights": (
        "What the combined model learned",
        "The mean weight on log variance of each news measure over the period's fits, and how often it was positive.",
    ),
    "coefficients": (
        "Coefficients, in sample",
        "Means over the stocks of OLS estimates and Newey-West t statistics, without and with the selected news.",
    ),
    "fit": ("Fit, in sample", "The F test follows the selection on the same rows, so it is optimistic."),
    "news_statistics": ("News per stock", "Each figure is the median of the stocks' own."),
    "provider_overlap": ("Provider overlap", "Days on which both had a story, of those on which either had."),
    "drivers": (
        "Drivers",
        "The effect is the measure's part in the log forecast, against its training mean.",
    ),
    "weights": (
        "Fitted weights",
        "Each fit, dated by the first session that it forecast. Pooled fits have no ticker.",
    ),
    "measures": ("Measures", "The measures that some fit used, and the stories that they read."),
    "stocks": ("Stocks", "What each was studied with."),
    "news_days": (
        "News days",
        "Each session's stories, and those that its forecast had seen in the day before.",
    ),
}
_COLUMNS = {
    "target": Column("Horizon"),
    "forecast": Column("Forecast", ".3f"),
    "actual": Column("Actual", ".3f"),
    "lower": Column("Lower", ".3f"),
    "upper": Column("Upper", ".3f"),
    **{name: Column(label, ".4f") for name, label in LOSS_NAMES.items()},
    "qlike_ratio": Column("Over LHAR's", ".3f"),
    "r2": Column("R² (MZ)", ".3f"),
    "coverage": Column("Interval held", ".1%"),
    "confidence_p": Column("Confidence set p", P_VALUE),
    "forecasts": Column("Forecasts", ","),
    "twin": Column("Against"),
    "with_news": Column("With news", ".4f"),
    "without_news": Column("Without", ".4f"),
    "ratio": Column("Ratio", ".4f"),
    "statistic": Column("DM", ".2f"),
    "p_value": Column("p", P_VALUE),
    "p_holm": Column("p (Holm)", P_VALUE),
    "clark_west_p": Column("Clark-West p", P_VALUE),
    "stocks_better": Column("Stocks better", ".0%"),
    "stocks_worse": Column("Stocks worse", ".0%"),
    "better": Column("News better", ".0%"),
    "worse": Column("News worse", ".0%"),
    "gain": Column("Gain", ".3f"),
    "selected": Column("Selected", ".1%"),
    "positive": Column("Positive", ".1%"),
    "negative": Column("Negative", ".1%"),
    "t_without": Column("t without", ".2f"),
    "t_with": Column("t with", ".2f"),
    "change": Column("Change", "+.4f"),
    "r2_without": Column("R² without", ".3f"),
    "r2_with": Column("R² with news", ".3f"),
    "f_test_rejects": Column("F test rejects (optimistic)", ".0%"),
    "value": Column("Value", ".3g"),
    "effect": Column("Effect", "+.1%"),
    "weight": Column("Weight", "+.4f"),
    **{name: Column(name.capitalize(), ",.2f") for name in ("min", "median", "max", "mean", "deviation")},
    "quantile_5": Column("5%", ",.2f"),
    "quantile_95": Column("95%", ",.2f"),
    "coincident_percent": Column("Both, %", ".1f"),
    "days_percent": Column("Its days, %", ".1f"),
    "other_days_percent": Column("The other's days, %", ".1f"),
    "source": Column("Variance from"),
    "stories": Column("Stories", ","),
}
_WORDS = MODELS | TARGETS | LOSS_NAMES
_UNTESTED = "too few sessions for a test"
_BLANKS = {
    "tests": {"statistic": _UNTESTED, "clark_west_p": "Clark-West applies to squared error alone"},
    "by_stock": {"statistic": _UNTESTED},
    "drivers": {"value": "a group of price terms has no single value"},
    "measures": {"importance": "only a measure that reads stories has a least importance"},
}
as_tables = Wording(_TITLES, _COLUMNS, _WORDS, _BLANKS).tables
