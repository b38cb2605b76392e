"""The polarity study's settings."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from newsvol.studies.settings import Setting, Settings

# The first of these in a run gives the verdict and the word lists.
MODELS = {"combined": "Combined", "svr": "SVR", "sestm": "SESTM", "wordlist": "Word list"}
TWIN = "prices_only"
MODEL_NAMES = MODELS | {TWIN: "No news"}
REFITS = {"auto": "To suit the history", "year": "Year", "quarter": "Quarter", "month": "Month"}
RULES = {"quantile": "Tails of earlier scores", "threshold": "Fixed threshold"}
# Settings that act on finished scores: changing them needs no new fit.
TRADING = ("rule", "tail", "threshold", "hold", "delay", "reaction", "cost", "borrowing")
LONGEST_HOLD, LONGEST_DELAY = 20, 5


class PolaritySettings(Settings):
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": {
            "models": ("svr",),
            "refit": "year",
            "bodies": True,
            "favour_subject": False,
            "rule": "threshold",
            "reaction": 0,
            "cost": 0.0,
            "borrowing": 0.0,
        }
    }

    models: Annotated[
        tuple[str, ...],
        Setting("Scorers", "The first of these that is chosen gives the verdict.", options=MODELS),
    ] = ("combined", "svr", "sestm", "wordlist")
    refit: Annotated[
        Literal["auto", "year", "quarter", "month"],
        Setting(
            "Refit every",
            "By default each month in the first year of news, each quarter in the second, and then each year.",
            options=REFITS,
        ),
    ] = "auto"
    word_list: Annotated[
        str,
        Setting(
            "Word list",
            "The list to count with and to compare with; 'builtin' is NewsVol's own.",
            blank="Last imported, else ours",
            suggest="wordlist",
        ),
    ] = ""
    exclude: Annotated[
        tuple[str, ...],
        Setting(
            "Exclude words", "No scorer counts these, in any form. Write a pair as shares+fall.", blank="None"
        ),
    ] = ()
    bodies: Annotated[bool, Setting("Read bodies too", "Otherwise headlines alone.", advanced=True)] = False
    favour_subject: Annotated[
        bool,
        Setting(
            "Favour a story's subject",
            "A story counts most for the firm that its headline names first.",
            advanced=True,
        ),
    ] = True
    three_factors: Annotated[
        bool,
        Setting(
            "Size and value factors",
            "Without them, or if none are imported, the market model.",
            advanced=True,
        ),
    ] = True
    estimation: Annotated[
        int,
        Setting("Estimation window", "It ends just before the event window.", "sessions", advanced=True),
        Field(ge=20, le=1000),
    ] = 120
    first_day: Annotated[
        int,
        Setting(
            "Event window from", "The label's first day; the story's own is day 0.", "day", advanced=True
        ),
        Field(ge=-5, le=0),
    ] = 0
    last_day: Annotated[
        int, Setting("Event window to", "The label's last day.", "day", advanced=True), Field(ge=0, le=10)
    ] = 1
    min_train: Annotated[
        int,
        Setting(
            "Warm-up", "The fewest labelled stories that a fit may learn from.", "stories", advanced=True
        ),
        Field(ge=50, le=1_000_000),
    ] = 300
    svr_window: Annotated[
        int,
        Setting(
            "SVR's window",
            "The sessions with news that SVR learns from. The other scorers use all earlier ones.",
            "sessions",
            advanced=True,
        ),
        Field(ge=20, le=10_000),
    ] = 250
    rule: Annotated[
        Literal["quantile", "threshold"],
        Setting("Trading rule", "Which scores are bought and sold short.", advanced=True, options=RULES),
    ] = "quantile"
    tail: Annotated[
        float,
        Setting("Tail", "Trade this share at each end of the past year's scores.", "%", advanced=True),
        Field(ge=0.5, le=50),
    ] = 20.0
    threshold: Annotated[
        float,
        Setting(
            "Threshold", "Under the fixed rule, buy above this score and sell below minus it.", advanced=True
        ),
        Field(ge=0, le=100),
    ] = 1.96
    hold: Annotated[
        int, Setting("Hold", "From close to close.", "sessions", advanced=True), Field(ge=1, le=LONGEST_HOLD)
    ] = 1
    delay: Annotated[
        int,
        Setting(
            "Delay", "Wait this long after the first close that could be traded.", "sessions", advanced=True
        ),
        Field(ge=0, le=LONGEST_DELAY),
    ] = 0
    reaction: Annotated[
        int,
        Setting(
            "Reaction",
            "A story that comes closer to the close than this waits for the next.",
            "min",
            advanced=True,
        ),
        Field(ge=0, le=600),
    ] = 10
    cost: Annotated[
        float,
        Setting("Cost", "Of the value of each purchase and each sale.", "bp", advanced=True),
        Field(ge=0, le=1000),
    ] = 5.0
    borrowing: Annotated[
        float,
        Setting("Borrowing", "The fee on short positions.", "% a year", advanced=True),
        Field(ge=0, le=100),
    ] = 0.5

    @property
    def scorers(self) -> list[str]:
        return [model for model in MODELS if model in self.models]

    @property
    def label(self) -> str:
        return f"SCAR({self.first_day},{self.last_day})"

    def builds_on(self, earlier: Settings) -> bool:
        """Only the trading rule differs."""
        return self != earlier and self.model_dump(exclude=set(TRADING)) == earlier.model_dump(
            exclude=set(TRADING)
        )
