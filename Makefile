PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DEMO := examples/calc-pad-ids
JUDGE := $(BIN)/ira-dsl check $(DEMO)/task.ira --before $(DEMO)/before --no-trace --target

.PHONY: demo test lint system-packages reference bench test-model test-trainers

demo: $(VENV)/runtime-installed
	@cat $(DEMO)/task.ira
	@printf '\n--- A right final state\n'
	@$(JUDGE) $(DEMO)/after/s2
	@printf '\n--- A wrong one\n'
	@$(JUDGE) $(DEMO)/after/s1; test $$? -eq 1

test: $(VENV)/dev-installed system-packages
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

system-packages:
	@sh tools/system-packages.sh

reference: $(VENV)/dev-installed
	$(BIN)/python -m tools.reference

bench: $(VENV)/dev-installed system-packages
	sh benchmarks/run.sh $(VENV)

test-model: $(VENV)/dev-installed
	sh tools/test-model.sh $(VENV)

test-trainers: $(VENV)/dev-installed
	bash tools/test-trainers.sh

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/runtime-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/dev-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ $(VENV)/runtime-installed
