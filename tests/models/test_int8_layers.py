import pytest
import torch
from toys import transformer

from manyways.kernels.layouts import BeamRows, Sequences
from manyways.models.cache import Backpointers
from manyways.models.encoded import EncoderOutput
from manyways.models.int8_layers import Int8DecoderLayer, Int8Layer
from manyways.models.transformer import DecoderLayer, EncoderLayer

pytestmark = pytest.mark.usefixtures("each_build")


@pytest.fixture(params=[("gelu", True, 96), ("relu", False, 20), ("swish", False, 128)], ids=str)
def shape(request):
    torch.manual_seed(0)
    activation, norm_first, width = request.param
    return transformer(activation=activation, norm_first=norm_first, width=width, heads=2, feed_forward=2 * width + 3)


def scrambled(layer):
    for name, parameter in layer.named_parameters():
        if "norm" in name or "bias" in name:
            parameter.data += 0.3 * torch.randn_like(parameter)
    return layer.eval()


def assert_within_rounding(found, exact):
    assert ((found - exact).norm(dim=1) / exact.norm(dim=1)).max() < 0.035


def test_an_int8_encoder_layer_follows_the_exact_one(shape):
    layer, states = scrambled(EncoderLayer(shape)), torch.randn(12, 30, shape.width) + 1
    mask = torch.arange(30) < torch.randint(1, 31, (12, 1))
    with torch.inference_mode():
        found = Int8Layer(layer)(states[mask], Sequences(mask))
        assert_within_rounding(found, layer(states[mask], Sequences(mask)))


def test_an_int8_decoder_layer_follows_the_exact_one_as_hypotheses_branch_and_end(shape):
    layer, mask = scrambled(DecoderLayer(shape)), torch.arange(9) < torch.tensor([[9], [1], [4]])
    encoded, backpointers, sources = (
        EncoderOutput(torch.randn(3, 9, shape.width), None, mask),
        Backpointers(),
        torch.arange(3),
    )
    with torch.inference_mode():
        exact, fused = (each.start_search(encoded, backpointers) for each in (layer, Int8DecoderLayer(layer)))
        for count in (3, 20, 250, 97, 1):
            parents = torch.randint(len(sources), (count,)).sort().values
            sources, states = sources[parents], torch.randn(count, shape.width)
            backpointers.extend(parents)
            rows = BeamRows(sources.numpy(), sources.device)
            assert_within_rounding(fused(states, rows), exact(states, rows))


@pytest.mark.parametrize("activation", ["gelu", "relu", "swish"])
def test_the_activations_equal_torchs_even_for_huge_inputs(activation):
    layer = EncoderLayer(transformer(activation=activation, norm_first=True, width=16, heads=2, feed_forward=16))
    with torch.inference_mode():
        for value in (-1e4, -30, -2.5, -1, -0.1, 0, 0.5, 2, 30, 1e4):
            layer.expand.weight.zero_(), layer.expand.bias.fill_(value)
            layer.contract.weight.copy_(torch.eye(16)), layer.contract.bias.zero_()
            found = Int8Layer(layer).feed_forward(torch.zeros(1, 16))
            torch.testing.assert_close(found[0], layer.activation(layer.expand.bias), atol=5e-4, rtol=1e-6)
