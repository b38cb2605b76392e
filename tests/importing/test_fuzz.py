"""A damaged file gives rows or a clear refusal, and a refusal leaves the project as it was.

NEWSVOL_MUTANTS=10000 makes it a longer search.
"""

import os
import shutil

import numpy as np
import pytest

from mutations import mutant
from newsvol.errors import NewsVolError
from newsvol.importing import ImportOptions, import_files, preview
from newsvol.store import rows
from newsvol.store.project import Project

MUTANTS = int(os.environ.get("NEWSVOL_MUTANTS", 120))


@pytest.mark.parametrize("code", ["xD800", "99999999999", "1114112"])
def test_a_feed_with_an_impossible_character_is_refused(read, code):
    with pytest.raises(NewsVolError, match="no character"):
        read(f"<rss><channel><item><title>&#{code};</title></item></channel></rss>")


def test_a_row_that_is_no_list_spoils_no_other(read):
    reading = read(
        {"columns": ["date", "VIX"], "data": [["2024-03-14", 14.4], 1.5, ["2024-03-15", 14.5]]}, kind="series"
    )
    assert reading.rows["value"].tolist() == [14.4, 14.5]


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_damaged_file_is_imported_or_refused(write, tmp_path):
    empty = Project.create(tmp_path / "empty.newsvol").path
    refused = 0
    for seed in range(MUTANTS):
        name, content, options = mutant(seed)
        print(seed, options, content[:2000])
        path, project = write(content, name), Project.open(shutil.copy(empty, tmp_path / "desk.newsvol"))
        if seed % 4 == 0:
            preview(path, ImportOptions(**options))
        try:
            record = import_files(project, [path], ImportOptions(**options))
        except NewsVolError:
            refused += 1
            assert project.path.read_bytes() == empty.read_bytes()
        else:
            stored = rows.read(project, record.kind)
            assert len(stored) == record.added > 0
            assert not np.isinf(stored.select_dtypes("number").to_numpy(float)).any()
    assert MUTANTS / 10 < refused < MUTANTS * 0.9
