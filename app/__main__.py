"""The program's entry: tune the process, then run the command line."""

import atexit
import gc
import os


def run() -> None:
    # Our own threads use the cores. BLAS's would spin beside them, on matrices too small to share.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, and nothing is worth collecting at the exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Once glibc has freed a block this large, it keeps smaller ones for reuse. Otherwise it hands
    # each frame's memory back to the kernel, and faults it in again for the next.
    bytes(30_000_000)

    from .cli.main import main

    main(prog_name="wristscan")


if __name__ == "__main__":
    run()
