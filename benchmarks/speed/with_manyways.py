"""manyways as an engine, on token ids like the others."""

from functools import partial

import torch
from profiling import shares_of_time
from safetensors.torch import load_file
from serving import END, PAD, START, read_shape, serve

from manyways.kernels.int8 import Int8Linear
from manyways.models.model import Seq2SeqModel
from manyways.models.settings import ModelCard
from manyways.progress import Progress
from manyways.search.candidates import find_hypotheses
from manyways.search.settings import Search
from manyways.text.subwords import Subwords
from manyways.training.examples import Batch, BatchPosition, Epoch, Example
from manyways.training.loop import Trainer, TrainingTask
from manyways.training.objectives import token_loss
from manyways.training.settings import Training


class Ids:
    pad, start, end, prefix, unusable = PAD, START, END, (), Subwords.unusable

    def __init__(self, size):
        self.size = size

    def frame(self, ids):
        return [*ids, END]


def untrained(shape, size):
    card = ModelCard(source_lang="en", target_lang="en", shape=shape, source_vocabulary="", target_vocabulary="")
    model = Seq2SeqModel.untrained(card, Ids(size), Ids(size))
    model.network.eval()
    return model


def load(folder, precision, device):
    shape = read_shape(folder)
    size = shape.pop("size")
    with torch.device("meta"):
        model = untrained(shape, size)
    model.network.load_state_dict(load_file(folder / "ours.safetensors", device), assign=True)
    trainers = []

    def search(sources, beam, least, most, batch=None, levels=(0,), rounds=1, min_probability=0, discard=False):
        lengths = {"min_length": least, "max_length_ratio": 0, "max_length_extra": most}
        lengths |= {"batch_tokens": batch * beam * most * torch.get_num_threads()} if batch else {}
        found = [[] for _ in sources]
        for noise in levels:
            settings = Search(
                beam=beam, noise=noise, rounds=rounds, min_probability=min_probability, precision=precision, **lengths
            )
            for index, hypotheses in find_hypotheses(model, sources, settings):
                if not discard:
                    found[index] += [hypothesis.tokens for hypothesis in hypotheses[:beam]]
        return found

    def train(batches):
        if not trainers:
            trainers.append(
                Trainer(model, TrainingTask(token_loss, None, None), Training(precision=precision), Progress())
            )
        for pairs in batches:
            epoch = Epoch(None, None, lambda index, _, pairs=pairs: Example(*pairs[index]))
            trainers[0].update([Batch(BatchPosition(), 0, epoch, torch.arange(len(pairs)))])
        return trainers[0].checkpoint.state.loss_sum / trainers[0].checkpoint.state.units

    def precision_taken():
        if trainers:
            return trainers[0].precision
        product = model.for_search(precision).network.search_output
        return "int8" if isinstance(product, Int8Linear) else "bf16" if product.bias.dtype == torch.bfloat16 else "fp32"

    def answer(describe=False, **request):
        work = partial(train if "batches" in request else search, **request)
        return {"profile": shares_of_time(work), "precision": precision_taken()} if describe else work()

    return answer


if __name__ == "__main__":
    serve(load)
