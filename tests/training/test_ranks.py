import sys

from support.helpers import run

SCRIPT = """
import sys
from contextlib import suppress
from pathlib import Path

import torch

from rbass.workflow.job import Finished, Job
from rbass.params import TrainingParams
from rbass.training.trainer import Objective, train


class Line(Objective):
    def __init__(self):
        torch.manual_seed(0)
        self.model = torch.nn.Linear(1, 1)

    def losses(self, batch, random):
        # As with blocks, each item takes its own number of backward passes.
        for x in batch:
            for _ in range(x):
                yield (self.model(torch.tensor([x / 9])) - x**0.5).square().sum() / x / len(batch)


folder, objective = Path(sys.argv[1]), Line()
folder.mkdir(exist_ok=True)
params = TrainingParams(steps=20, batch_size=3, learning_rate=0.05, validate_every=5)
with suppress(Finished):
    train(Job(folder, folder, folder), objective, range(1, 9), [2, 3, 7], params, seed=0)
    print([round(each.item(), 4) for each in objective.model.parameters()])
"""


def test_two_processes_take_the_same_steps_as_one(tmp_path):
    (tmp_path / "line.py").write_text(SCRIPT)
    alone = run(sys.executable, "line.py", "one", cwd=tmp_path).stdout
    shared = run(
        "torchrun",
        "--standalone",
        "--local-addr=127.0.0.1",
        "--nproc-per-node=2",
        "line.py",
        "two",
        cwd=tmp_path,
    )
    assert shared.stdout.splitlines()[-1] == alone.strip()
