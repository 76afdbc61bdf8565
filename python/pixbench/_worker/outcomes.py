"""Turns exceptions into the outcomes of the protocol."""

import os
import traceback
from typing import Any

from pixbench._declarations import Decline

PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
LONGEST_TRACEBACK = 8000


def failure_of(error: BaseException) -> str:
    """Returns the exception's own line, and then its traceback without this package's frames."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(PACKAGE)]
    text = "".join(report.format()).rstrip()
    if len(text) > LONGEST_TRACEBACK:
        text = f"{text[: LONGEST_TRACEBACK // 2]}\n...\n{text[-LONGEST_TRACEBACK // 2 :]}"
    if report.stack:
        summary = next(iter(report.format_exception_only())).strip().partition("\n")[0]
        text = f"{summary[:200]}\n{text}"
    # JSON cannot hold the surrogates that stand for a file name's stray bytes.
    return text.encode(errors="backslashreplace").decode()


def missing(module: str) -> str:
    return f"the Python module {module} is not installed"


def place_of(error: BaseException) -> str:
    """A skip may hide a mistake, so its reason names the line of the user's that raised it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [each for each in frames if not each.filename.startswith(PACKAGE)]
    return f" ({os.path.basename(own[0].filename)}, line {own[0].lineno})" if own else ""


def outcome_of(error: BaseException) -> dict[str, Any]:
    if isinstance(error, Decline):
        return {"status": "skipped", "reason": str(error) or "it gave no reason", "declined": True}
    # A missing part of an installed package is more likely a mistake, or a change of its interface.
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        return {"status": "skipped", "reason": missing(error.name) + place_of(error)}
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return {
            "status": "skipped",
            "reason": f"it could not get the memory it needs: {error}{place_of(error)}",
        }
    return {"status": "crashed", "reason": failure_of(error)}
