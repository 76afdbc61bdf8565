"""The command `pixbench` of the Python package, which hands over to the driver."""

import os
import signal
import sys
import sysconfig

from pixbench._installation import driver


def main() -> None:
    os.environ.setdefault("PIXBENCH_PYTHON", sys.executable)
    # `pixbench build` then finds this environment's CMake, even if the environment is not active.
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    # Python ignores these signals, and the driver would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    # The driver's reports repeat its name in the commands that they suggest.
    name = str(driver()) if __name__ == "__main__" else sys.argv[0]
    os.execv(driver(), [name, *sys.argv[1:]])


if __name__ == "__main__":
    main()
