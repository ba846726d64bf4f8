#!/usr/bin/env python3
"""Set up whatever is missing, then run one task. It needs nothing but Python 3.11 or later.

run [FILE]       open the window
test [ARGS]      run the tests; ARGS go to pytest
test-lowest      the same on the lowest versions that pyproject.toml allows; needs Python 3.11
check            run the linter, the type checker and the import contracts
benchmark [ARGS] print the speed figures, beside the peers'
installer        build this system's installers into dist/
verify WHAT      build and try out a wheel, the bundle, the deb (as root) or wine's installer
lock             renew the locked versions in packaging/locks/, and check that wheels exist
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036 (this is what an older Python gets to see)
    sys.exit("Perceptron Lab needs Python 3.11 or later.")

import subprocess

from environment import BUILD, PACKAGING, call, environment
from system import need_qt_libraries

_PYTEST = ("-m", "pytest", "--numprocesses", "3", "--dist", "worksteal")
"""Window tests spend time waiting, so it takes three workers to keep two cores busy."""


def main(task: str = "", *arguments: str) -> None:
    if task == "run":
        need_qt_libraries()
        call(environment("run"), "-m", "slp_gui", *arguments, folder=None)
    elif task == "test":
        need_qt_libraries()
        call(environment("dev"), *_PYTEST, *arguments)
    elif task == "test-lowest":
        need_qt_libraries()
        call(environment("lowest", BUILD / "lowest"), *_PYTEST, *arguments)
    elif task == "check":
        python = environment("dev")
        call(python, "-m", "ruff", "check")
        call(python, "-m", "ruff", "format", "--check")
        call(python, "-m", "mypy")
        call(python.parent / "lint-imports")
    elif task == "benchmark":
        need_qt_libraries()
        call(environment("benchmark"), "-m", "tests.benchmarks", *arguments)
    elif task == "installer":
        from installers import build

        build()
    elif task == "verify":
        need_qt_libraries()
        call(environment("dev"), PACKAGING / "verify.py", *arguments)
    elif task == "lock":
        from locking import renew

        renew()
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    except KeyboardInterrupt:
        sys.exit(130)
