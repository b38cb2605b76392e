"""What the window asks of a finished topics run. It needs the result alone, so it works after reopening."""

import numpy as np
import pandas as pd

from newsvol.studies.result import Result
from newsvol.studies.topic_modelling.stories import on_topic
from newsvol.studies.topics.tuning import chosen_at, recommended

SMOOTHED_SESSIONS = 22


class Review:
    def __init__(self, result: Result) -> None:
        self._frames = result.frames()
        self.sessions = self._frames["sessions"].set_index("date")

    def top_words(self, topic: int, relevance: float, count: int) -> pd.DataFrame:
        """By relevance x ln(weight) + (1 - relevance) x ln(lift) (Sievert and Shirley 2014).

        At 1 they are the topic's commonest words, and at 0 those most its own.
        """
        words = self._frames["words"]
        own = words[words["topic"] == topic]
        score = relevance * np.log(own["weight"]) + (1 - relevance) * np.log(own["lift"])
        return own.loc[score.nlargest(count).index]

    def share(self, topic: int) -> pd.DataFrame:
        """By date, the topic's `share` and its mean over the last 22 sessions, `smoothed`."""
        shares = self._frames["shares"]
        own = shares[shares["topic"] == topic].set_index("date")[["share"]]
        return own.assign(smoothed=own["share"].rolling(SMOOTHED_SESSIONS, min_periods=1).mean())

    def examples(self, topic: int) -> pd.DataFrame:
        return self._frames["examples"][self._frames["examples"]["topic"] == topic]

    def stories_on(self, day: pd.Timestamp, topic: int) -> pd.DataFrame:
        stories = self._frames["stories"]
        return on_topic(stories[stories["session"] == day], topic)

    def stories_with(self, word: str, topic: int) -> pd.DataFrame:
        """The topic's stories whose headline has the word as it is most often written."""
        stories = on_topic(self._frames["stories"], topic)
        for part in word.split():
            stories = stories[
                stories["headline"].str.normalize("NFKC").str.contains(part, case=False, regex=False)
            ]
        return stories

    def tuned(self) -> dict[str, object]:
        """The settings that the run's own sweep chose, if it made one."""
        points = self._frames.get("sweep")
        return {} if points is None else chosen_at(points, recommended(points))
