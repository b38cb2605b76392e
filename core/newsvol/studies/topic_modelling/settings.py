"""How stories are prepared and topics fitted: the settings that the Topics pane hands to the VIX pane."""

import datetime
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import Field

from newsvol.studies.settings import Setting, Settings

if TYPE_CHECKING:
    from newsvol.models.topics.engines import Design
    from newsvol.models.topics.vocabulary import Limits

ENGINES = {
    "gibbs": "LDA, Gibbs sampling",
    "online": "LDA, online (gensim)",
    "doc2vec": "doc2vec and a mixture",
}
MOST_TOPICS = 200
_OWN_MEANING = ("start", "end", "market")


class TopicSettings(Settings):
    tickers: Annotated[
        tuple[str, ...],
        Setting("Tickers", "Read only the stories on these.", blank="All stories", suggest="tickers"),
    ] = ()
    source: Annotated[
        str,
        Setting(
            "Source", "Read only the stories from these, separated by commas.", blank="All", suggest="sources"
        ),
    ] = ""
    topics: Annotated[int, Setting("Topics", "How many topics to fit."), Field(ge=2, le=MOST_TOPICS)] = 20
    engine: Annotated[
        str,
        Setting(
            "Engine", "Gibbs sampling suits headlines; the other two need long articles.", options=ENGINES
        ),
    ] = "gibbs"
    stop_words: Annotated[
        tuple[str, ...],
        Setting(
            "Stop words",
            "Words to leave out in all their forms, besides the built-in ones. Join a phrase with _.",
            blank="Built-in only",
        ),
    ] = ()
    bodies: Annotated[
        bool, Setting("Read bodies too", "Read each story's body after its headline.", advanced=True)
    ] = False
    mask_names: Annotated[
        bool,
        Setting("Mask company names", "Leave out the project's company names and tickers.", advanced=True),
    ] = True
    phrases: Annotated[
        bool, Setting("Join phrases", "Count two words that keep company as one.", advanced=True)
    ] = True
    min_stories: Annotated[
        int,
        Setting(
            "Rarest word", "Leave out a word that is in fewer stories than this.", "stories", advanced=True
        ),
        Field(ge=1, le=100_000),
    ] = 5
    max_share: Annotated[
        float,
        Setting("Commonest word", "Leave out a word that is in more of the stories.", "share", advanced=True),
        Field(ge=0.001, le=1),
    ] = 0.2
    max_words: Annotated[
        int,
        Setting("Vocabulary", "Keep at most so many words, the commonest.", "words", advanced=True),
        Field(ge=10, le=200_000),
    ] = 20_000
    alpha: Annotated[
        float,
        Setting("Alpha", "The prior on a story's topics: lower gives each story fewer.", advanced=True),
        Field(ge=0.001, le=50),
    ] = 0.1
    beta: Annotated[
        float,
        Setting("Beta", "The prior on a topic's words: lower gives each topic fewer.", advanced=True),
        Field(ge=0.001, le=10),
    ] = 0.01
    sweeps: Annotated[
        int,
        Setting(
            "Sweeps",
            "Passes of the Gibbs sampler. Online LDA makes one for every 100, and doc2vec for every 20.",
            advanced=True,
        ),
        Field(ge=1, le=10_000),
    ] = 300
    tuned_until: Annotated[
        datetime.date | None,
        Setting(
            "Tuned on data until",
            "Set by choosing a point of a sweep. The VIX study forecasts only after this day.",
            advanced=True,
            blank="Not tuned",
        ),
    ] = None

    def limits(self) -> "Limits":
        from newsvol.models.topics.vocabulary import Limits

        return Limits(self.stop_words, self.min_stories, self.max_share, self.max_words, self.phrases)

    def design(self) -> "Design":
        from newsvol.models.topics.engines import Design

        return Design(self.engine, self.topics, self.alpha, self.beta, self.sweeps, self.seed)

    def for_fitting(self) -> Self:
        """Only the limits and the design."""
        return self.only(*vars(self.limits()), *vars(self.design()))

    def handed_over(self) -> dict[str, object]:
        """What another study needs to fit the same kind of topics to its own past. Dates mean other things
        there.
        """
        return {key: getattr(self, key) for key in TopicSettings.model_fields if key not in _OWN_MEANING}
