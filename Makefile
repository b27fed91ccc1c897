PYTHON ?= python3
BIN := .venv/bin
VENV := .venv/.installed
FAIRSEQ_ENV := .venv-fairseq
LLAMA_ENV := .venv-llama
CONSTRAINTS := docker/constraints.txt
INSTALL := $(BIN)/pip install --quiet --constraint $(CONSTRAINTS)
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile
# Whole runs of recipes, and fairseq's training.
SLOW_TESTS := tests/baseline tests/orchestration/test_pipeline.py tests/orchestration/test_data_folder.py \
	tests/importers/test_fairseq_import.py

.PHONY: install demo test test-slow test-gpu test-chat-models lint fairseq-env llama-env bench settings

install: $(VENV)

# torch goes in first and alone, so that a build which is already at hand, such as a CPU one, is the one taken.
$(VENV): pyproject.toml $(CONSTRAINTS) hatch_build.py $(wildcard src/manyways/kernels/*.[ch])
	$(PYTHON) -m venv .venv
	$(INSTALL) torch
	$(INSTALL) --editable '.[dev]'
	touch $@

demo: $(VENV)
	$(BIN)/manyways demo

test: $(VENV)
	$(PYTEST) --ignore tests/platform $(SLOW_TESTS:%=--ignore %)

test-slow: $(VENV)
	$(PYTEST) $(SLOW_TESTS)

# Checks the CUDA path against the CPU, and records its speed.
test-gpu: $(VENV)
	MANYWAYS_DEVICE=cuda $(BIN)/pytest tests/gpu

test-chat-models: $(VENV) llama-env
	$(BIN)/pytest tests/platform/test_chat_models.py

lint: $(VENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

settings: $(VENV)
	$(BIN)/python docs/write_settings.py > docs/settings.md

# fairseq does not import on Python 3.11, so it lives apart.
fairseq-env: $(FAIRSEQ_ENV)/bin/fairseq-train

$(FAIRSEQ_ENV)/bin/fairseq-train:
	micromamba create --yes --quiet --prefix $(CURDIR)/$(FAIRSEQ_ENV) --channel conda-forge \
		python=3.10 fairseq=0.12.3 'pytorch=2.10.*=cpu*' sentencepiece

llama-env: $(LLAMA_ENV)/bin/llama-server

$(LLAMA_ENV)/bin/llama-server:
	micromamba create --yes --quiet --prefix $(CURDIR)/$(LLAMA_ENV) --channel conda-forge 'llama.cpp=9222=cpu*'

# DATA is a data folder, with answers in the language ANSWERS. It trains the one model that needs real weights,
# afresh for each SEED.
DATA ?= $(MANYWAYS_SHARED)/data/en_$(ANSWERS)
ANSWERS ?= ja
SEED ?= 1
TRAINED := build/bench-$(ANSWERS)-$(SEED)

bench: $(VENV) fairseq-env $(TRAINED)/sets
	$(INSTALL) --editable '.[bench]'
	$(BIN)/python benchmarks/speed --trained $(TRAINED) $(OPTIONS)

$(TRAINED)/sets: | $(VENV)
	$(BIN)/manyways run benchmarks/speed/plain.yaml --data $(DATA) --lang $(ANSWERS) --set seed=$(SEED) --out $(TRAINED)
	$(BIN)/manyways step split --lang $(ANSWERS) --out $@ \
		--train $(DATA)/train.gold.txt --dev $(DATA)/dev.gold.txt --anchors $(DATA)/anchors.txt

-include platform.mk
