"""Text that means something to a browser, a spreadsheet, LaTeX, a plot, a shell or a search engine."""

import pandas as pd

import finished_runs
from newsvol.demo import simulate
from newsvol.store import imports, rows, runs
from newsvol.store.project import Project
from newsvol.studies.runs import load_run
from newsvol.studies.topic_modelling import words

TEXT = "=SUM(A1) <img src=x> \"a\" 'b' $x$ \\input{x} 5% R&D NEAR(c* -d) 決算"
NAME = "=1 <img src=x> $x^$ \\input{x} 5% & 決算"
TICKER = "=<B>&$X$"


def project_in(folder):
    """A project and its latest run, of topics. Every headline and topic, and its name and note, are awkward."""
    project = finished_runs.copy_into(folder)
    news = rows.read(project, "news").head(400)
    imports.undo(project, next(record.id for record in imports.history(project) if record.kind == "news"))
    news = news.assign(headline=f"{TEXT} " + news["headline"], tickers=TICKER, source=NAME, topic=NAME)
    imports.add(project, "news", news, files=[NAME])
    prices = rows.read(project, "prices", "ARVELO").assign(ticker=TICKER)
    imports.add(project, "prices", prices, files=[NAME], exchange="XNYS")
    imports.add(project, "companies", pd.DataFrame({"ticker": [TICKER], "name": [NAME]}), files=[NAME])
    run = finished_runs.run(project, "topics", topics=2)
    for topic in (1, 2):
        words.rename(project, run.result.tables["words"].frame, topic, f"{NAME} {topic}")
    runs.annotate(
        project, run.record.id, TEXT, f"{TEXT}\n</p></style><script>alert(1)</script>\x07 😀 {'long ' * 3000}"
    )
    return project, load_run(project, run.record.id)


def studied_in(folder, studies):
    """A project with a run of each study. Every story is awkward, and so is the first ticker."""
    project, market = Project.create(folder / "awkward.newsvol"), simulate(0, True, stocks=6, years=2)
    news, prices, ticker = market["news"], market["prices"], "A<B>&"
    market["news"] = news.assign(
        headline=news["headline"] + f" {TEXT}",
        tickers=news["tickers"].str.replace("ARVELO", ticker),
        source=NAME,
        topic=NAME,
    )
    market["prices"] = prices.assign(ticker=prices["ticker"].astype("str").replace("ARVELO", ticker))
    for kind in ("news", "prices", "series", "factors"):
        imports.add(project, kind, market[kind], files=[NAME], exchange="XNYS")
    for study in studies:
        finished_runs.run(project, study, **({"tickers": ticker} if study == "volatility" else {}))
    return project
