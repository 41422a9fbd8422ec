"""Faster kernels give what the libraries' own give."""

from copy import deepcopy

import pytest
import torch
from support.models import BF16, BINS, FP32, make_example, tiny_backbone

from rbass.bass.encodings import frozen_encoder
from rbass.errors import InputError
from rbass.nn.attention import attend
from rbass.nn.device import Runtime
from rbass.nn.projection import Projection


@pytest.fixture
def int8():
    try:
        return Runtime.choose("int8")
    except InputError as error:
        pytest.skip(str(error))


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("lengths", [[7], [11], [90, 41, 13]])
def test_the_encoder_and_its_gradients_equal_espnets(training, lengths):
    if training and lengths == [7]:
        lengths = [7, 7, 7, 7]  # batch statistics need several positions
    ours = tiny_backbone("conformer").encoder.train(training).double()
    stock = deepcopy(ours)
    changed = [each for each in stock.modules() if type(each).__module__.startswith("rbass")]
    assert len({type(each) for each in changed}) == 4
    for module in changed:
        module.__class__ = type(module).__base__
    frames, results = torch.randn(len(lengths), max(lengths), BINS).double(), []
    for encoder in (ours, stock):
        states = encoder(frames, torch.tensor(lengths))[0]
        (states * torch.arange(states.shape[-1])).sin().sum().backward()
        results.append([states, *(each.grad for each in encoder.parameters()), *encoder.buffers()])
    torch.testing.assert_close(*results)


def test_dropout_drops_its_share_and_keeps_the_mean():
    dropout = tiny_backbone("conformer", dropout=0.2).encoder.encoders[0].dropout
    ones = torch.ones(50_001, 4)
    assert torch.equal(dropout(ones), ones)
    dropped = dropout.train()(ones)
    assert dropped.unique().tolist() == [0, 1.25]
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([0.2] * 4, abs=0.01)


def test_attention_in_bf16_is_close_to_the_fused_kernel():
    torch.manual_seed(0)
    inputs = [*torch.randn(3, 2, 4, 9, 16), (torch.arange(9) < 6).float().log().view(1, 1, 1, 9)]
    halved = attend(*(each.bfloat16() for each in inputs), 0.25)
    torch.testing.assert_close(halved.float(), attend(*inputs, 0.25), atol=0.04, rtol=0)


@pytest.mark.parametrize(("runtime", "error"), [(FP32, 1e-5), (BF16, 0.05)], ids=["fp32", "bf16"])
def test_a_frozen_encoder_gives_the_models_states_and_leaves_it_alone(backbone, runtime, error):
    blocks = make_example("a", 3).blocks
    expected, names = torch.cat(backbone.encode(blocks)), list(backbone.state_dict())
    found = torch.cat(frozen_encoder(backbone.train(), runtime)(blocks))
    assert (found - expected).norm() < error * expected.norm()
    assert backbone.training
    assert list(backbone.state_dict()) == names


def test_int8_is_close_and_a_row_ignores_its_neighbours(int8):
    torch.manual_seed(0)
    layer = torch.nn.Linear(96, 40, bias=False)
    rows = torch.randn(50, 96) * torch.logspace(-3, 3, 50)[:, None]
    projection = Projection.of(int8, layer)
    found, expected = projection(rows), layer(rows)
    assert ((found - expected).norm(dim=1) < 0.03 * expected.norm(dim=1)).all()
    assert torch.equal(found[:1], projection(rows[:1]))
    assert not projection(torch.zeros(1, 96)).any()


def test_every_backbone_encodes_in_int8(backbone, int8):
    blocks = make_example("a", 3).blocks
    expected = torch.cat(backbone.encode(blocks))
    found = torch.cat(frozen_encoder(backbone, int8)(blocks))
    assert 0 < (found - expected).norm() < 0.1 * expected.norm()
