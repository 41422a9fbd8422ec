import pytest
import torch
from support.helpers import make_job
from support.models import FP32, make_example, tiny_backbone

from rbass.bass.backbones.conformer import Conformer, train_tokenizer
from rbass.bass.bundle import Bundle
from rbass.bass.decoding.search import Search
from rbass.bass.policies.gate import Gate
from rbass.errors import InputError
from rbass.experiments.summarizer.params import BassParams
from rbass.params import BlockParams, ConformerParams, SearchParams, TrainingParams
from rbass.storage.files import read_json, write_json
from rbass.training.summarization import Summarization
from rbass.training.trainer import Objective, train

EXAMPLES = [make_example(f"r{n}", 1 + n % 3, f"w{n} w{n + 1} w{n + 2}") for n in range(6)]


def fit(backbone, job, **settings):
    params = BassParams(batch_size=4, **settings)
    train(job, Summarization(backbone, 4096, params, FP32), EXAMPLES, EXAMPLES, params, seed=0)
    return backbone


def test_every_backbone_learns_to_tell_recordings_apart(backbone, tmp_path):
    fit(backbone, make_job(tmp_path), steps=200, learning_rate=1e-2, label_smoothing=0.0)
    with torch.no_grad():
        memories = [backbone.encode(example.blocks) for example in EXAMPLES]
    texts = Search(backbone, FP32, 8).texts(memories, SearchParams(max_tokens=8))
    assert texts == [example.summaries[0] for example in EXAMPLES]


@pytest.mark.parametrize("kind", ["conformer", "bart"])
def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(kind, tmp_path):
    def interrupt(_, step):
        if step == 7:
            raise KeyboardInterrupt

    settings = {"steps": 12, "validate_every": 4}
    unbroken = fit(tiny_backbone(kind, dropout=0.1), make_job(tmp_path / "a"), **settings)
    with pytest.raises(KeyboardInterrupt):
        fit(tiny_backbone(kind, dropout=0.1), make_job(tmp_path / "b", interrupt), **settings)
    steps = []
    job = make_job(tmp_path / "b", lambda said, step: steps.extend([step] * ("train_loss" in said)))
    resumed = fit(tiny_backbone(kind, dropout=0.1), job, **settings)
    assert steps[0] == 5
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), atol=0, rtol=0)


class Approach(Objective):
    def __init__(self):
        self.model = torch.nn.ParameterList([torch.zeros(1)])

    def losses(self, batch, random):
        yield (self.model[0] - batch[0]).square().sum()


def test_the_best_checkpoint_is_kept_rather_than_the_last(tmp_path):
    objective = Approach()
    params = TrainingParams(steps=100, learning_rate=0.1, validate_every=1, batch_size=1)
    train(make_job(tmp_path), objective, [10.0], [1.0], params, seed=0)
    assert objective.model[0].item() == pytest.approx(1.0, abs=0.06)


def test_a_diverging_run_stops_with_advice(tmp_path):
    with pytest.raises(InputError, match="learning_rate"):
        train(make_job(tmp_path), Approach(), [float("nan")], [1.0], TrainingParams(steps=5), 0)


@torch.no_grad()
def test_a_bundle_is_safetensors_and_json_and_reloads_exactly(backbone, tmp_path):
    gate = Gate(backbone.width, 8, 2, 0.0, 5)
    Bundle(backbone, BlockParams(seconds=3), 99, gate).save(tmp_path)
    assert {path.suffix for path in tmp_path.iterdir() if path.name != "MLmodel"} == {
        ".json",
        ".safetensors",
    }
    loaded = Bundle.load(tmp_path, FP32)
    assert (loaded.blocks.seconds, loaded.memory_size, loaded.policy.draft_tokens) == (3, 99, 5)
    torch.testing.assert_close(loaded.policy.state_dict(), gate.state_dict())
    before, after = (
        each.text_loss([each.encode(EXAMPLES[1].blocks)], ["w3 w4"], 0.0)
        for each in (backbone, loaded.backbone)
    )
    assert before == after


def test_a_bundle_from_a_later_release_is_refused(tmp_path):
    Bundle(tiny_backbone("bart"), BlockParams()).save(tmp_path)
    write_json(tmp_path / "bundle.json", read_json(tmp_path / "bundle.json") | {"format": 99})
    with pytest.raises(InputError, match="newer rbass"):
        Bundle.load(tmp_path, FP32)


def test_the_default_conformer_has_the_papers_size():
    tokenizer = train_tokenizer([" ".join(map(str, range(5000)))], 1000)
    model = Conformer(ConformerParams(), tokenizer, {"mean": [0.0] * 43, "std": [1.0] * 43})
    assert 100e6 < sum(each.numel() for each in model.parameters()) < 110e6
