"""Keeps a file of another git revision from importing the user's working tree.

Both sides of a gate would otherwise time the same code, and any regression would pass.
"""

import os
import sys
from pathlib import Path


class Revision:
    def __init__(self, file: Path) -> None:
        named = os.environ.get("PIXBENCH_WORKING_TREE")
        self._working_tree = Path(named).resolve() if named else None
        folders = file.resolve().parents
        self._own = next((each for each in folders if (each / ".git").exists()), folders[0])
        if self._own == self._working_tree:
            self._working_tree = None
        self._seen: set[str] = set()

    def _in_own_tree(self, name: str) -> Path | None:
        """Returns the counterpart of a path in the working tree, and None for any other path."""
        if self._working_tree is None:
            return None
        path = Path(name).resolve()
        # A virtual environment, and pixbench itself, may lie in the working tree too.
        shared = (self._own, Path(sys.prefix).resolve(), Path(__file__).resolve().parents[1])
        if not path.is_relative_to(self._working_tree) or any(map(path.is_relative_to, shared)):
            return None
        return self._own / path.relative_to(self._working_tree)

    def redirect_imports(self) -> None:
        sys.path[:] = [str(self._in_own_tree(each) or each) for each in sys.path]

    def require_own_modules(self) -> None:
        if self._working_tree is None:
            return
        for name in sys.modules.keys() - self._seen:
            self._seen.add(name)
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            if isinstance(file, str) and os.path.isabs(file) and self._in_own_tree(file):
                raise ImportError(
                    f"this revision imported {name} from the working tree, {file}, so both sides "
                    f"would time the same code. Put the package's parent folder on PYTHONPATH."
                )
