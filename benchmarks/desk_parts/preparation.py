"""What the trials of a size need: its files, its project, and compiled kernels."""

import newsvol
from desk_parts import files
from desk_parts.trial import Trial
from newsvol.demo import simulate
from newsvol.jobs.progress import Progress, working
from newsvol.store import imports, runs
from newsvol.store.project import Project
from newsvol.studies.catalogue import study_named
from newsvol.studies.runs import run_study


def make_project(trial: Trial) -> None:
    """Each part is made aside and then moved in, so that an interrupted call leaves no half of one."""
    if not trial.files:
        (trial.scratch / trial.size).mkdir()
        files.write(trial.size, trial.scratch / trial.size, trial.work / "desk")
        (trial.scratch / trial.size).rename(trial.work / trial.size)
    project = newsvol.create_project(trial.scratch / trial.project.name)
    for kind, path in trial.files.items():
        project.import_files(kind, path)
    project.path.rename(trial.project)


def make_runs(trial: Trial) -> None:
    """Find or make the two runs that inquiries work on, and give their numbers as a note."""
    project, study = Project.open(trial.project), study_named("polarity")
    with trial.step("runs") as step, working(workers=trial.workers) as progress:
        for settings in (study.settings(), study.settings.parse({"models": "svr"})):
            stored = settings.model_dump(mode="json")
            found = [record for record in runs.history(project, study.name) if record.settings == stored]
            step.note += (
                f" {(found[0] if found else run_study(project, study, settings, progress).record).id}"
            )


def warm_kernels(trial: Trial) -> None:
    """Run the study on a small market."""
    project = Project.create(trial.scratch / "small.newsvol")
    for kind, rows in simulate(stocks=3, years=4).items():
        imports.add(project, kind, rows, files=[kind])
    study = study_named(trial.feature)
    run_study(project, study, study.settings(), Progress())
