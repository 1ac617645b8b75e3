"""The `museum` command, and `python -m museum`."""

import gc
import os
import sys

ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    # Importing and compiling make many objects and little garbage. At Python's usual pace the collector would take a
    # sixth of a short run, and search everything once more as the process ends.
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    from museum import cli
    from museum.model import fastcore

    try:
        cli.main()
    except SystemExit as ending:
        if fastcore.is_compiling():  # the run was too short to need it, so nobody should wait
            sys.stderr.flush()
            os._exit(int(ending.code or 0))
        raise
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
