import pandas as pd
import pytest

import finished_runs
from newsvol.jobs.pool import WorkerPool
from newsvol.jobs.progress import Progress
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.folders import write_run
from newsvol.studies.runs import load_run, run_study
from newsvol.studies.settings import read_settings_file


@pytest.fixture(scope="module")
def two_workers():
    with WorkerPool(2) as pool:
        yield pool


@pytest.mark.parametrize("study", STUDIES.values(), ids=STUDIES)
def test_exported_settings_give_on_two_workers_the_very_numbers_of_one(study, two_workers, tmp_path):
    project = finished_runs.copy_into(tmp_path)
    first = load_run(project, finished_runs.NUMBERS[study.name])
    write_run(first, tmp_path / "out")
    settings = study.settings.parse(read_settings_file(tmp_path / "out/settings.toml"))
    again = load_run(project, run_study(project, study, settings, Progress(pool=two_workers)).record.id)
    assert again.result.summary() == first.result.summary()
    for name, frame in first.result.frames().items():
        pd.testing.assert_frame_equal(again.result.frames()[name], frame, check_exact=True, obj=name)
