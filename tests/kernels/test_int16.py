import pytest
import torch
import torch.nn.functional as F

from manyways.kernels.int16 import Int16Products

pytestmark = pytest.mark.usefixtures("each_build")


def output_and_gradients(inputs, given):
    output = F.linear(*inputs)
    return output, *torch.autograd.grad(output, [each for each in inputs if each.requires_grad], given)


@pytest.mark.parametrize(
    ("rows", "width", "outputs"), [((1,), 1, 1), ((7,), 5, 3), ((3, 23), 33, 71), ((250,), 192, 1001), ((5,), 4000, 64)]
)
@pytest.mark.parametrize("has_bias", [True, False])
def test_a_layer_and_its_gradients_are_fp32s_within_a_thousandth(rows, width, outputs, has_bias):
    inputs = [torch.randn(shape, requires_grad=True) for shape in [(*rows, width), (outputs, width), (outputs,)]]
    inputs, given = inputs[: 2 + has_bias], torch.randn(*rows, outputs)
    with Int16Products():
        ours = output_and_gradients(inputs, given)
    for own, exact in zip(ours, output_and_gradients(inputs, given), strict=True):
        assert own.shape == exact.shape and (own - exact).norm() <= 1.5e-3 * exact.norm()


def test_the_greatest_sum_does_not_overflow_and_each_line_has_its_own_scale():
    states = torch.tensor([[1e-9], [0], [-1e9]]) * torch.ones(4096)
    with Int16Products():
        output = F.linear(states, states[[0, 2]])
    torch.testing.assert_close(output, states @ states[[0, 2]].T, rtol=2e-3, atol=0)


@pytest.mark.parametrize("broken", [torch.nan, torch.inf])
def test_a_diverged_number_spoils_its_own_row(broken):
    states = torch.randn(2, 40)
    states[0, 33] = broken
    with Int16Products():
        assert F.linear(states, torch.randn(9, 40)).isfinite().sum(1).tolist() == [0, 9]
