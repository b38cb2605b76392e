"""Text that means something to a browser, a spreadsheet, LaTeX, a plot, a shell or a search engine."""

import pandas as pd

import finished_runs
from newsvol.store import imports, rows, runs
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
