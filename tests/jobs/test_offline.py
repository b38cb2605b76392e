import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
NETWORK = {
    "socket",
    "ssl",
    "http",
    "urllib.request",
    "requests",
    "asyncio",
    "dask",
    "distributed",
    "PySide6.QtNetwork",
}

# Python announces each socket to an audit hook before it is made, so none is. Workers load this file too.
WATCHED = """
import socket, sys

def refuse(event, arguments):
    making = event == "socket.__new__" and arguments[1] in (socket.AF_INET, socket.AF_INET6)
    if making or event in ("socket.getaddrinfo", "socket.gethostbyname"):
        print("NETWORK", flush=True)
        raise OSError("no network")

sys.addaudithook(refuse)

if __name__ == "__main__":
    sys.path.insert(0, sys.argv[1])
    from markets import market
    from newsvol.jobs.progress import working
    from newsvol.studies.volatility import STUDY

    with working(workers=2) as progress:
        STUDY.run(market(), STUDY.settings.parse({"models": "har", "refit_every": 250}), progress)
    print("finished")
    try:
        socket.socket()
    except OSError:
        pass
"""


def test_a_run_on_local_workers_makes_no_network_socket(tmp_path):
    (tmp_path / "watched.py").write_text(WATCHED)
    heard = subprocess.check_output([sys.executable, tmp_path / "watched.py", ROOT / "tests"], text=True)
    assert heard.split() == ["finished", "NETWORK"]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            within = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (f"{within}{alias.name}." for alias in node.names)


def test_only_the_cluster_imports_a_library_of_the_network():
    prefixes = tuple(f"{name}." for name in NETWORK)
    sources = [path for folder in ("core", "newsvol_desktop") for path in (ROOT / folder).rglob("*.py")]
    users = [path.name for path in sources if any(name.startswith(prefixes) for name in imported(path))]
    assert users == ["cluster.py"]
