import shutil

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from manyways.kernels.backend import backend_for
from manyways.kernels.c_backends import CSearchBackend, CTrainingBackend
from manyways.kernels.layouts import BeamRows, Sequences
from manyways.kernels.torch_backend import TorchBackend

CPU = torch.device("cpu")
can_compile = shutil.which("gcc") and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


@pytest.mark.skipif(not can_compile, reason="the kernels need gcc and AVX2")
def test_installing_builds_the_kernels_and_each_gets_only_what_it_can_read():
    def chosen(**kind):
        return type(backend_for(torch.zeros(1, **kind)))

    assert (chosen(), chosen(dtype=torch.bfloat16)) == (CTrainingBackend, CTrainingBackend)
    with torch.inference_mode():
        assert (chosen(), chosen(dtype=torch.float64), chosen(device="meta")) == (CSearchBackend, *[TorchBackend] * 2)


def test_every_search_operation_equals_its_twin(each_build):
    sequences = Sequences(torch.arange(9) < torch.tensor([[9], [1], [4]]))
    rows, states, queries = BeamRows(np.array([0, 0, 0, 2]), CPU), torch.randn(3, 9, 48), torch.randn(4, 16)
    logits, totals, places = torch.randn(4, 1500), torch.randn(4), torch.randint(9, (4, 5))

    def results(backend):
        packed = backend.pack(states, sequences)
        return (
            backend.unpack(backend.attend_within(packed, 2, sequences), sequences)[sequences.mask],
            backend.attend_to_source(queries, packed[..., 16:], 2, sequences, rows),
            backend.attend_to_cache(queries, states[0, :, 16:], 2, places),
            backend.log_normalizers(logits),
            *backend.best_continuations(logits, totals, rows, 6),
        )

    torch.testing.assert_close(results(CSearchBackend()), results(TorchBackend()))


def test_torchs_loss_and_gradient_are_those_of_smoothed_cross_entropy():
    logits, tokens = torch.randn(7, 11, requires_grad=True), torch.randint(11, (7,))
    chosen, mean = TorchBackend().chosen_and_mean_log_probs(logits, tokens)
    ours = -(0.9 * chosen + 0.1 * mean).sum()
    reference = F.cross_entropy(logits, tokens, label_smoothing=0.1, reduction="sum")
    torch.testing.assert_close(ours, reference)
    torch.testing.assert_close(torch.autograd.grad(ours, logits), torch.autograd.grad(reference, logits))
