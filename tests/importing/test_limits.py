"""Files past each stated limit are refused, naming it; files just within it are read."""

import gzip
import io
import json
import os
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mutations import zipped
from newsvol.errors import NewsVolError
from newsvol.importing import ImportOptions, limits, read_files

STORY = {"date": "2024-03-15", "title": "Rates rise"}
CSV = b"date,title\n2024-03-15,Rates rise\n"


def feed(entities, title):
    item = f"<item><title>{title}</title><pubDate>Fri, 15 Mar 2024 10:00:00 GMT</pubDate></item>"
    return f'<?xml version="1.0"?>\n<!DOCTYPE rss [\n{entities}\n]>\n<rss><channel>{item}</channel></rss>'


def parquet(title, rows):
    titles = pa.DictionaryArray.from_arrays(pa.repeat(0, rows), [title])
    file = io.BytesIO()
    pq.write_table(
        pa.table({"date": pa.repeat("2024-03-15", rows), "title": titles}), file, store_schema=False
    )
    return file.getvalue()


def gzipped(data, times):
    return gzipped(gzip.compress(data), times - 1) if times else data


def pages(depth):
    return '[{"page":' * depth + json.dumps([STORY]) + "}]" * depth


PAST = {
    "columns of text": (lambda: "date" + ",x" * 50_000 + "\n", "50,000 columns"),
    "columns of JSON": (lambda: [STORY | {f"k{key}": 1 for key in range(50_000)}], "50,000 columns"),
    "blank lines": (lambda: "date,title" + ",x" * 500 + "\n" * 300_000, "100,000,000 cells"),
    "unlike keys": (lambda: [STORY | {f"k{key}": 1} for key in range(11_000)], "100,000,000 cells"),
    "unlike inner keys": (
        lambda: [STORY | {"in": {f"k{key}": 1}} for key in range(11_000)],
        "100,000,000 cells",
    ),
    "cell of text": (lambda: "date,title\n2024-03-15," + "x" * 9 * 2**20 + "\n", "longer than 8 MB"),
    "cell of JSON": (lambda: [STORY | {"title": "x" * 9 * 2**20}], "longer than 8 MB under 'title'"),
    "cell of Parquet": (lambda: parquet("x" * 9 * 2**20, 1), "longer than 8 MB"),
    "one text in many rows": (lambda: parquet("x" * 10**5, 30_000), "2 GB"),
    "nested JSON": (lambda: pages(101), "200 levels"),
    "nested archives": (lambda: gzipped(CSV, 4), "3 deep"),
    "entities of entities": (lambda: feed('<!ENTITY a "ha">\n<!ENTITY b "&a;&a;">', "&b;"), "made of others"),
    "long entity": (lambda: feed(f'<!ENTITY a "{"x" * 101}">', "&a;"), "100 characters"),
}
WITHIN = {
    "nested JSON": lambda: pages(95),
    "nested archives": lambda: gzipped(CSV, 3),
    "entity": lambda: feed('<!ENTITY nbsp "&#160;">', "Rates&nbsp;rise"),
    "Parquet": lambda: parquet("Rates rise", 1),
}


@pytest.mark.parametrize("case", PAST)
def test_a_file_past_a_limit_is_refused(read, case):
    content, limit = PAST[case]
    with pytest.raises(NewsVolError, match=rf"^big\.dat .*{limit}"):
        read(content(), "big.dat", kind="news")


@pytest.mark.parametrize("case", WITHIN)
def test_a_file_within_the_limits_is_read(read, case):
    assert read(WITHIN[case](), kind="news").rows["headline"].tolist() == ["Rates rise"]


def test_folders_have_a_greatest_depth(write, tmp_path):
    write(CSV, "a/" * 31 + "news.csv")
    assert len(read_files([tmp_path / "a"]).rows) == 1
    with pytest.raises(NewsVolError, match="30 deep"):
        read_files([tmp_path])


def test_folders_and_archives_have_a_greatest_number_of_files(write, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 2)
    members = {f"many/{name}.csv": CSV for name in "abc"}
    for name, content in members.items():
        write(content, name)
    for path in (tmp_path / "many", write(zipped(members), "many.zip")):
        with pytest.raises(NewsVolError, match="more than 2 files"):
            read_files([path])


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and names that are not text")
def test_loops_pipes_and_undecodable_names_do_no_harm(write, tmp_path):
    write(CSV + b"soon,Rates fall\n", os.fsdecode(b"in/B\xf6rse.csv"))
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    os.mkfifo(tmp_path / "in/pipe.csv")
    reading = read_files([tmp_path / "in"], ImportOptions(kind="news"))
    assert (len(reading.rows), reading.rejected["file"].tolist()) == (1, ["in/B?rse.csv"])
    with pytest.raises(NewsVolError, match="is a pipe"):
        read_files([tmp_path / "in/pipe.csv"])
