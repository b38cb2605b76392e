"""What the window asks of a finished VIX run. It needs the result alone, so it works after reopening."""

from dataclasses import replace

import pandas as pd

from newsvol.studies.result import Result, Table
from newsvol.studies.topic_modelling.stories import on_topic
from newsvol.studies.vix import scores
from newsvol.studies.vix.settings import MODELS, TARGETS, TWINS

STRONGEST_SESSIONS, EXAMPLES = 10, 50


class Review:
    def __init__(self, result: Result) -> None:
        self._tables, self._frames = result.tables, result.frames()
        self.targets = {target: TARGETS[target] for target in self._frames["accuracy"]["target"].unique()}
        self.vix = self._frames["sessions"].set_index("date")["vix"]

    def models(self, target: str) -> dict[str, str]:
        """Those with topics first."""
        run = list(self.table("accuracy", target=target).frame["model"])
        return {model: MODELS[model] for model in sorted(run, key=lambda model: model not in TWINS)}

    def table(self, name: str, **wanted: object) -> Table:
        """The rows of a table that have these values, without those columns."""
        frame = self._frames[name]
        for column, value in wanted.items():
            frame = frame[frame[column] == value].drop(columns=column)
        return replace(self._tables[name], frame=frame)

    def series(self, target: str) -> pd.DataFrame:
        """By date, each model's forecast and `actual`, which is missing where it is awaited."""
        return scores.by_model(pd.concat([self._frames["forecasts"], self._frames["pending"]]), target)

    def cumulative_gain(self, target: str) -> pd.DataFrame:
        """By date, the squared error that each model with topics has saved so far, as a share of its twin's
        total.
        """
        loss = scores.losses(scores.by_model(self._frames["forecasts"], target))
        pairs = [(model, twin) for model, twin in TWINS.items() if model in loss]
        return pd.DataFrame(
            {model: (loss[twin] - loss[model]).cumsum() / loss[twin].sum() for model, twin in pairs}
        )

    def explain(self, target: str, model: str, day: pd.Timestamp) -> pd.DataFrame:
        """Each `topic`'s `effect` on the day's forecast, the largest first."""
        effects = self.table("contributions", date=day, target=target, model=model).frame
        return effects.sort_values("effect", key=abs, ascending=False)

    def effect_of(self, target: str, model: str, topic: int) -> pd.Series:
        effects = self.table("contributions", topic=topic, target=target, model=model).frame
        return effects.set_index("date")["effect"].reindex(self.vix.index, fill_value=0.0)

    def stories_on(self, day: pd.Timestamp, topic: int = 0) -> pd.DataFrame:
        """The stories that were new at the day's close: all of them, or those on a topic."""
        stories = self._frames["stories"]
        stories = stories[stories["session"] == day]
        return on_topic(stories, topic) if topic else stories[::-1]

    def examples(self, topic: int) -> pd.DataFrame:
        return on_topic(self._frames["stories"], topic).drop_duplicates("headline").head(EXAMPLES)

    def stories_behind(self, target: str, model: str, topic: int) -> pd.DataFrame:
        """The topic's stories on the sessions whose forecasts it moved most."""
        days = self.effect_of(target, model, topic).abs().nlargest(STRONGEST_SESSIONS).index
        return pd.concat([self.stories_on(day, topic) for day in days])
