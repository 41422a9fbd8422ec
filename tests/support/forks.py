"""Commands as processes that start with the large libraries loaded, to save most of their time."""

import multiprocessing
import os
import sys

from rbass.cli import main

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "espnet2.asr.decoder.transformer_decoder",
        "espnet2.asr.encoder.conformer_encoder",
        "mlflow",
        "transformers.modeling_utils",
    ]
)


def forked(command, env, log, first=""):
    """Starts it, after the Python code `first`. Its messages are added to the file `log`."""
    log.touch()
    process = _FORKS.Process(target=_become, args=(command, env, log, first))
    process.start()
    return process


def _become(command, env, log, first):
    exec(first, {})
    os.environ.update(env)
    sys.argv, sys.stdout = command, log.open("a", buffering=1)
    sys.stderr = sys.stdout
    main()
