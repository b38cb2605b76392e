"""The words of the headlines study's tables."""

from newsvol.studies.headlines.settings import MODELS, TARGETS
from newsvol.studies.result import P_VALUE, Column, Wording

SCORES = {
    "accuracy": Column("Accuracy", ".1%"),
    "precision": Column("Precision", ".1%"),
    "recall": Column("Recall", ".1%"),
    "f1": Column("F1", ".3f"),
    "auc": Column("AUC", ".3f"),
    "brier_skill": Column("Brier skill", "+.1%"),
}
_TITLES = {
    "forecasts": (
        "Forecasts",
        "Out of sample: the probability of class 1, made at the close before the date.",
    ),
    "pending": ("Open forecasts", "Their outcome is not yet known."),
    "provisional": ("Provisional forecasts", "For a period that has not begun, from the headlines so far."),
    "fits": ("Fits", "A fit's probability is the logistic function of intercept + slope × its score."),
    "accuracy": (
        "Scores",
        "Out of sample. A probability above 50% calls class 1. Brier skill is the share of the null "
        "classifier's squared error that a model saves. The 95% intervals resample whole periods.",
    ),
    "auc_by_period": ("AUC by period", ""),
    "roc": ("ROC curves", ""),
    "calibration": ("Calibration", "In fifths of the forecasts: their mean, and how often class 1 came."),
    "tests": (
        "Do headlines add to prices?",
        "The logit's Brier score with and without the words, and a one-sided Diebold-Mariano test on the "
        "periods. The verdict rests on the first row alone.",
    ),
    "words": (
        "Influential words",
        "LIME on the surest correct forecasts. Influence is the change in the probability of class 1 that a "
        "word's presence brings.",
    ),
    "influences": ("Words of each explained forecast", ""),
    "publishers": ("Publishers", "The stories in the run's documents."),
    "documents": (
        "Documents",
        "Drift and volatility are per session, from decimal log returns: in the period before the date, in the "
        "year before it, and in the period that it opens.",
    ),
    "headlines": ("Headlines", "The stories of each document."),
    "companies": ("Masked companies", ""),
}
_COLUMNS = SCORES | {
    f"{score}_{end}": Column(f"{column.label}, {end}", column.format)
    for score, column in SCORES.items()
    for end in ("lower", "upper")
}
_COLUMNS |= {
    "period_auc": Column("AUC within periods", ".3f"),
    "forecast": Column("Probability", ".1%"),
    "documents": Column("Documents", ","),
    "stories": Column("Stories", ","),
    "source": Column("Publisher"),
    "share": Column("Share", ".1%"),
    "with_news": Column("With headlines", ".4f"),
    "without_news": Column("Prices only", ".4f"),
    "statistic": Column("Diebold-Mariano", ".2f"),
    "p_value": Column("p", P_VALUE),
    "influence": Column("Influence", "+.2%"),
    "mean_influence": Column("Mean", "+.2%"),
    "summed_influence": Column("Sum", "+.3f"),
    "beat": Column("Beat the market", ".0f"),
    "calm": Column("Among the calmest", ".0f"),
}
_WORDS = MODELS | TARGETS | {"all": "All targets"}
_BLANKS = {
    "accuracy": {
        "precision": "precision needs a call of class 1",
        "recall|f1|auc": "recall, F1 and AUC need outcomes of each class",
        "period_auc": "no period has outcomes of both classes",
        ".*_(lower|upper)": "an interval needs its score, and two periods",
    },
    "auc_by_period": {"auc": "the period's outcomes are all of one class"},
    "documents": {
        ".*drift|.*volatility|beat": "the period has not ended, has too few prices that move, or has no other stock",
        "calm": "the calmest are ranked among four stocks or more",
    },
}
as_tables = Wording(_TITLES, _COLUMNS, _WORDS, _BLANKS).tables
