"""What the trials of a size need: its files, its project, and compiled kernels."""

from desk_parts import files, python
from desk_parts.trial import Trial
from newsvol.demo import simulate
from newsvol.jobs.progress import Progress
from newsvol.store import imports
from newsvol.store.project import Project
from newsvol.studies.catalogue import study_named
from newsvol.studies.runs import run_study


def make_project(trial: Trial) -> None:
    """Each part is made aside and then moved in, so that an interrupted call leaves no half of one."""
    if not trial.files:
        (trial.scratch / trial.size).mkdir()
        files.write(trial.size, trial.scratch / trial.size, trial.work / "desk")
        (trial.scratch / trial.size).rename(trial.work / trial.size)
    project = Project.create(trial.scratch / trial.project.name)
    for kind, path in trial.files.items():
        python.fill(project, kind, path)
    project.path.rename(trial.project)


def warm_kernels(trial: Trial) -> None:
    """Run the study on a small market."""
    project = Project.create(trial.scratch / "small.newsvol")
    for kind, rows in simulate(stocks=3, years=4).items():
        imports.add(project, kind, rows, files=[kind])
    study = study_named(trial.feature)
    run_study(project, study, study.settings(), Progress())
