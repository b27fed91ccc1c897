import pytest
import torch
import torch.nn.functional as F

from manyways.kernels.training_calls import Attention, LogProbs

pytestmark = pytest.mark.usefixtures("each_build")

each_dtype = pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32])


def one_rounding(dtype):
    return {"rtol": torch.finfo(dtype).eps / 2, "atol": 1e-4, "check_dtype": False}


@each_dtype
@pytest.mark.parametrize("size", [2, 17, 4001])
def test_the_loss_and_its_gradient_are_fp32s_rounded_once(size, dtype):
    logits, tokens = (4 * torch.randn(40, size)).to(dtype).requires_grad_(), torch.randint(size, (40,))
    exact, given = logits.detach().float().clone().requires_grad_(), (torch.randn(40), torch.randn(40))
    log_probs = exact.log_softmax(1)
    ours, reference = LogProbs.apply(logits, tokens), (log_probs[range(40), tokens], log_probs.mean(1))
    torch.testing.assert_close(ours, reference)
    gradients = torch.autograd.grad(ours, logits, given), torch.autograd.grad(reference, exact, given)
    torch.testing.assert_close(*gradients, **one_rounding(dtype))


@pytest.mark.parametrize("broken", [torch.nan, torch.inf])
def test_a_diverged_logit_shows_in_the_loss(broken):
    logits = torch.randn(2, 100).bfloat16()
    logits[0, 50] = broken
    assert LogProbs.apply(logits, torch.tensor([0, 0]))[0].isfinite().tolist() == [False, True]


@each_dtype
@pytest.mark.parametrize(("queries", "keys", "size"), [(1, 1, 3), (7, 17, 20), (12, 12, 48), (40, 70, 64)])
def test_attention_and_its_gradients_are_fp32s_rounded_once(queries, keys, size, dtype):
    batch, heads = 5, 3
    inputs = [
        torch.randn(batch, length, parts * heads * size).to(dtype).requires_grad_()
        for length, parts in ((queries, 1), (keys, 2))
    ]
    exact = [each.detach().float().requires_grad_() for each in inputs]
    counts = torch.randint(1, keys + 1, (batch, queries))
    ours = Attention.apply(inputs[0], *inputs[1].chunk(2, -1), counts, heads)
    by_head = (part.unflatten(2, (heads, size)).transpose(1, 2) for part in (exact[0], *exact[1].chunk(2, -1)))
    mask = torch.arange(keys) < counts[:, None, :, None]
    reference = F.scaled_dot_product_attention(*by_head, attn_mask=mask).transpose(1, 2).flatten(2)
    torch.testing.assert_close(ours, reference, **one_rounding(dtype))
    given = torch.randn_like(ours)
    gradients = torch.autograd.grad(ours, inputs, given), torch.autograd.grad(reference, exact, given.float())
    torch.testing.assert_close(*gradients, **one_rounding(dtype))
