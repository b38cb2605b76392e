"""The manual's commands, run as written on a small simulated market."""

import re
import shlex
import shutil
from functools import partial
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import newsvol
from newsvol import demo
from newsvol.cli.commands import app
from newsvol.cli.terminal import pairs
from newsvol.store import rows
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page.read_text("utf-8") for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}
SHOWN = {
    name: found for name, text in PAGES.items() if (found := re.findall(r"^    newsvol (.+)", text, re.M))
}
PLACEHOLDERS = {"PROJECT": "demo.newsvol", "RUN": "1", "RUN...": "2", "NUMBER": "1", "DIR": "out"}
# These need real data, a cluster or a screen, so only their options and settings are checked.
NOT_RUN = re.compile(r"reuters|tokyo|--scheduler|^selftest")
small_demo = partial(demo.write_demo, stocks=5, years=2)


def call(line):
    words = shlex.split(re.sub(r"\[.*", "", line), comments=True)
    return CliRunner().invoke(app, [PLACEHOLDERS.get(word, word) for word in words], catch_exceptions=False)


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr("newsvol.jobs.pool.fitting_workers", lambda: 1)


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    """The files that the manual names."""
    folder = tmp_path_factory.mktemp("manual")
    read = partial(rows.read, small_demo(folder / "demo.newsvol"))
    (folder / "downloads").mkdir()
    read("news")[["time", "tickers", "headline"]].head(50).to_csv(folder / "headlines.csv.gz", index=False)
    read("prices", "ARVELO")[["ticker", "date", "close"]].to_csv(
        folder / "downloads" / "ARVELO.csv", index=False
    )
    read("series")[["date", "value"]].to_csv(folder / "vix-daily.csv", index=False)
    bars = read("bars").head(156)
    bars[["close"]].set_index(
        bars["end"].dt.tz_convert("America/New_York").dt.tz_localize(None).rename("time")
    ).to_csv(folder / "spy.csv")
    project = newsvol.open_project(folder / "demo.newsvol")
    for hold in (1, 2):
        project.run("polarity", models="wordlist", refit="year", hold=hold)
    return folder


@pytest.mark.parametrize("page", sorted(SHOWN))
def test_a_pages_commands_run_in_order(page, downloads, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(downloads, tmp_path / "here"))
    monkeypatch.setattr(demo, "write_demo", small_demo)
    for line in SHOWN[page]:
        if line.startswith("demo "):
            Path(line.split()[1]).unlink(missing_ok=True)
        if not NOT_RUN.search(line):
            outcome = call(line)
            assert (outcome.exit_code, bool(outcome.stdout)) == (0, True), f"{line}\n{outcome.output}"
    assert all(rows.counts(Project.open(path))["news"] for path in Path().glob("*.newsvol"))


@pytest.mark.parametrize("page", sorted(PAGES))
def test_every_command_option_and_setting_that_a_page_names_exists(page):
    commands = get_command(app).commands
    for line in [*SHOWN.get(page, ()), *re.findall(r"`newsvol ([a-z][^`]*)`", PAGES[page])]:
        name, *words = line.split()
        if name == "selftest":
            continue
        options = {"--help", *(option for parameter in commands[name].params for option in parameter.opts)}
        assert set(re.findall(r"--[a-z-]+", line)) <= options, line
        if name == "run" and len(words) > 1 and words[1] in STUDIES:
            STUDIES[words[1]].settings.parse(pairs(re.findall(r"--set ([a-z]\S+)", line), "--set"))
