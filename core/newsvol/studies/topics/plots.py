"""The main plots and tables of a topics run."""

from dataclasses import replace

from newsvol.studies.plots import DATES, Curves, Plot, Ranking, Trace
from newsvol.studies.result import Column, Result, Table
from newsvol.studies.tabulating import among
from newsvol.studies.topics.review import SMOOTHED_SESSIONS, Review
from newsvol.studies.topics.settings import TopicsSettings

MOST_BARS, MOST_LINES = 30, 5


def plots(result: Result, settings: TopicsSettings) -> dict[str, Plot]:
    review = Review(result)
    topics = result.tables["overview"].frame.set_index("topic").sort_values("share", ascending=False)
    shares = {topic: review.share(topic)["smoothed"] for topic in topics.index}
    moving = sorted(shares, key=lambda topic: -shares[topic].std())[:MOST_LINES]
    return {
        "sizes": Ranking(
            "The largest topics" if len(topics) > MOST_BARS else "Topics by size",
            Column("Share of the news", ".1%"),
            topics.head(MOST_BARS).set_index("name")["share"],
        ),
        "shares": Curves(
            "The topics whose share moved most",
            DATES,
            Column("Share of the news", ".0%"),
            [Trace(topics.at[topic, "name"], shares[topic], colour) for colour, topic in enumerate(moving)],
            f"Means over {SMOOTHED_SESSIONS} sessions.",
        ),
        "stories": Curves(
            "Stories by session", DATES, Column("Stories", "d"), [Trace("", review.sessions["stories"], 0)]
        ),
    }


def main_tables(result: Result, settings: TopicsSettings) -> dict[str, Table]:
    topics, examples = result.tables["overview"], result.tables["examples"]
    first = examples.frame.drop_duplicates("topic")[["topic", "session", "tickers", "headline"]]
    return {
        "overview": replace(topics, frame=topics.frame.drop(columns=["x", "y"])),
        "examples": replace(examples, frame=first, title="A representative story of each topic"),
    } | among(result, "sweep")
