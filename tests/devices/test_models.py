"""Every objective, the search and the scores on a second device, against the CPU's results."""

import inspect
import textwrap
from random import Random

import pytest
import torch
from support.every_stage import tiny_model
from support.models import FP32, WIDTH, WORDS, make_example, tiny_backbone
from support.simulated import WrongDevice, simulated_gpu
from support.studies import learnable_text, tiny_encoder

from rbass.bass.bundle import Bundle
from rbass.bass.decoding.search import Search
from rbass.bass.encodings import frozen_encoder
from rbass.bass.labels import Labels
from rbass.bass.labels.gain import GainScorer
from rbass.bass.online import Online, Verdict
from rbass.bass.policies.gate import Gate
from rbass.bass.policies.scout import Scout
from rbass.bass.retrieval.index import Index
from rbass.corpus.records import Segment
from rbass.errors import Outage
from rbass.metrics.bertscore import BertScore
from rbass.metrics.unieval import YesNoJudge
from rbass.nn.device import Runtime, require_gpus
from rbass.nn.disk_cache import DiskCache
from rbass.nn.embeddings import Embedder
from rbass.params import AsrParams, BlockParams, GateParams, SearchParams, SummaryTrainingParams
from rbass.punctuation.labels import PunctuatedText
from rbass.punctuation.punctuator import Punctuator
from rbass.training.gating import Gating, collect_cases
from rbass.training.punctuation import Punctuation
from rbass.training.recognition import Recognition
from rbass.training.scouting import Scouting
from rbass.training.summarization import Summarization
from rbass.training.trainer import Stepper

EXAMPLES = [make_example(f"r{n}", 2 + n, f"w{n} w{n + 1} w{n + 2}") for n in range(4)]
LABELLED = [
    (each, Labels(id=each.id, scores=[], relevant=[n % 2 == 0 for n in range(len(each.blocks))]))
    for each in EXAMPLES
]
TEXTS = ["alma körte ház van.", "kutya van. macska volt. asztal ablak folyó"]
BACKBONES = ["conformer", "bart", "t5", "gated-t5", "whisper"]
SEARCH = SearchParams(beam=3, length_bonus=2.0, max_tokens=8, no_repeat_ngram=2)


def _backbone(kind, runtime):
    # Each device draws other masks from the same seed.
    return tiny_backbone(kind, spec_augment=False).to(runtime.device)


def _losses(objective, items):
    """The later ones depend on the gradients of the first."""
    params = AsrParams(steps=3, batch_size=4, learning_rate=1e-3)
    objective.set_training(True)
    stepper = Stepper(objective, items, params, seed=0)
    return [float(stepper.step(number)) for number in (1, 2, 3)]


def recognition(runtime, folder):
    return _losses(Recognition(_backbone("conformer", runtime), AsrParams(), runtime), EXAMPLES)


def summarization(runtime, folder, kind, change="concatenation", schedule="sampled"):
    backbone = _backbone(kind, runtime)
    if change == "fourier":
        backbone.use_fourier()
    elif change in ("gated", "hierarchical"):
        backbone.use_updater(change)
    index = Index.build(EXAMPLES, 2) if change == "retrieval" else None
    frozen = folder if change in ("frozen", "retrieval") else None
    params = SummaryTrainingParams(schedule=schedule)
    # A memory this small is pooled.
    return _losses(Summarization(backbone, 32, params, runtime, frozen, index=index), EXAMPLES)


def gating(runtime, folder):
    bundle, cache = Bundle(_backbone("bart", runtime), BlockParams()), DiskCache(folder, runtime)
    cases = collect_cases(LABELLED, bundle, GateParams(draft_tokens=4), runtime, cache, Random(0))
    return _losses(Gating(Gate(WIDTH, 8, 2, 0.0, 4), cache, runtime), cases)


def scouting(runtime, folder, kind):
    backbone = _backbone(kind, runtime)
    return _losses(Scouting(Scout(backbone.glance_width, 8, 2, 0.0), backbone), LABELLED)


def punctuation(runtime, folder):
    model = Punctuator.from_encoder(tiny_encoder(folder), 2, runtime)
    text = PunctuatedText.parse([Segment(text=learnable_text(100))])
    objective = Punctuation(model, text, text, 0.1)
    return _losses(objective, objective.training_items) + model.logits(text.words)[-1].tolist()


def search(runtime, folder, kind, beam=3):
    backbone = _backbone(kind, runtime)
    memories = [frozen_encoder(backbone, runtime)(each.blocks) for each in EXAMPLES]
    params, prompts = SEARCH.model_copy(update={"beam": beam}), ["", "w1", "w2 w3", ""]
    found = Search(backbone, runtime, 8)(memories, params, prompts)
    return [token for each in found for token in (*each.tokens, -1)]


def streaming(runtime, folder, kind):
    backbone = _backbone("conformer", runtime)
    policy = (
        Gate(WIDTH, 8, 2, 0.0, 4) if kind == "gate" else Scout(backbone.glance_width, 8, 2, 0.0)
    )
    bundle = Bundle(backbone, BlockParams(), 64, policy, threshold=0.0, search=SEARCH)
    bundle.save(folder / "bundle")
    online = Online(Bundle.load(folder / "bundle", runtime), runtime)
    events = online.read(*(each.blocks for each in EXAMPLES), streaming=True)
    return [each.relevance or 0 for each in events if isinstance(each, Verdict)]


def gain_labels(runtime, folder):
    return [
        1 + n for each in GainScorer(_backbone("bart", runtime), runtime)(EXAMPLES) for n in each
    ]


def embeddings(runtime, folder):
    return Embedder(tiny_encoder(folder), runtime)(TEXTS).flatten().tolist()


def bert_score(runtime, folder):
    return BertScore(tiny_encoder(folder), 1, runtime)(TEXTS, [TEXTS[:1]] * 2)["bert_score"]


def unieval(runtime, folder):
    judge = YesNoJudge(tiny_model("t5", folder, ["Yes", "No", *WORDS]), runtime)
    return [n for each in judge(["w1 w2."], [["w3"]], ["w4 w1"]).values() for n in each]


CASES = [
    (recognition,),
    *((summarization, kind) for kind in BACKBONES),
    (summarization, "conformer", "hierarchical", "every_block"),
    (summarization, "conformer", "fourier"),
    (summarization, "bart", "gated", "every_block"),
    (summarization, "conformer", "frozen"),
    (summarization, "bart", "retrieval"),
    (gating,),
    *((scouting, kind) for kind in ("conformer", "bart", "whisper")),
    (punctuation,),
    *((search, kind) for kind in BACKBONES),
    (search, "bart", 1),
    (streaming, "scout"),
    (streaming, "gate"),
    (gain_labels,),
    (embeddings,),
    (bert_score,),
    (unieval,),
]
every_case = pytest.mark.parametrize(
    "case", CASES, ids=lambda case: "-".join([case[0].__name__, *map(str, case[1:])])
)


def _run(case, runtime, folder):
    work, *options = case
    (folder := folder / runtime.device.type).mkdir()
    return work(runtime, folder, *options)


@every_case
def test_a_second_device_gives_the_cpus_results(device, case, tmp_path):
    expected = _run(case, FP32, tmp_path)
    with device():
        found = _run(case, Runtime.choose("fp32"), tmp_path)
    assert found == pytest.approx(expected, rel=1e-3, abs=1e-4)


@pytest.mark.gpu
@every_case
def test_bf16_on_a_gpu_is_near_them(case, tmp_path):
    expected, found = (_run(case, each, tmp_path) for each in (FP32, Runtime.choose("bf16")))
    if case[0] is search:
        # Rounding may turn a tie, and the rest of that text with it.
        assert sum(a == b for a, b in zip(found, expected, strict=False)) > len(expected) / 3
    else:
        assert found == pytest.approx(expected, rel=0.05, abs=0.05)


@pytest.mark.gpu
def test_fp32_convolutions_on_a_gpu_are_exact():
    device = Runtime.choose("fp32").device
    states, weight = torch.randn(8, 256, 64, 20), torch.randn(256, 256, 3, 3) / 48
    found = torch.conv2d(states.to(device), weight.to(device)).cpu()
    assert (found - torch.conv2d(states, weight)).abs().max() < 1e-4


@pytest.mark.gpu
def test_a_step_may_have_only_the_gpus_that_there_are():
    require_gpus(count := torch.cuda.device_count())
    with pytest.raises(Outage, match=f"the {count + 1} GPUs"):
        require_gpus(count + 1)
    assert Runtime.choose("auto").precision == "bf16"


@pytest.mark.parametrize(
    ("owner", "method", "removed", "case"),
    [
        (Scouting, "losses", ", device=self._backbone.device", (scouting, "bart")),
        (Search, "_search", ", device=self._device", (search, "bart")),
        (BertScore, "_states", ", device=self._runtime.device", (bert_score,)),
    ],
    ids=["objective", "search", "score"],
)
def test_the_simulated_device_catches_a_planted_fault(
    owner, method, removed, case, tmp_path, monkeypatch
):
    source, scope = textwrap.dedent(inspect.getsource(getattr(owner, method))), {}
    assert removed in source
    exec(source.replace(removed, "", 1), vars(inspect.getmodule(owner)), scope)
    monkeypatch.setattr(owner, method, scope[method])
    _run(case, FP32, tmp_path)
    with simulated_gpu(), pytest.raises(WrongDevice):
        _run(case, Runtime.choose("fp32"), tmp_path)
