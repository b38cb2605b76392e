"""Where the manual's pages are."""

from pathlib import Path


def manual_folder() -> Path:
    """The Markdown pages and their images: `docs/` in a checkout, and the copy of it in a wheel or an installer."""
    package = Path(__file__).parent
    return package / "manual" if (package / "manual").is_dir() else package.parents[1] / "docs"
