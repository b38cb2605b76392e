"""The topics study: what is the news about, and how has that changed?"""

from newsvol.studies.study import Need, Study, computed, deferred
from newsvol.studies.topics.settings import TopicsSettings

STUDY = Study(
    name="topics",
    title="Topics",
    question="What is the news about, and how has that changed?",
    settings=TopicsSettings,
    needs=(
        Need("News", ("news",)),
        Need("VIX", ("series",), required=False),
        Need("Company names", ("companies",), required=False),
    ),
    relabel=deferred("newsvol.studies.topic_modelling.words", "named"),
    run=computed(f"{__name__}.method", "run"),
    plots=deferred(f"{__name__}.plots", "plots"),
    main_tables=deferred(f"{__name__}.plots", "main_tables"),
)
