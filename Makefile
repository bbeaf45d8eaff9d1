PYTHON ?= python3
BIN := .venv/bin

# Modules are compiled when they are first imported, and then kept: the tests start hundreds of processes.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test setup lint

run: .venv/installed .venv/kernels
	$(BIN)/ieweb serve --demo $(ARGS)

# The kernels are compiled first, or every test process and every worker would do so side by side.
test: setup
	$(BIN)/python -m django shell -v0 --settings tests.settings -c 'from annotate.jobs.suggesting import warm_up; warm_up()'
	$(BIN)/pytest --numprocesses 2 --dist loadgroup $(ARGS)

setup: .venv/installed-dev .venv/kernels

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings
	npx --yes @biomejs/biome@2.6.12 ci

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --editable .
	@touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt requirements-spacy.txt
	$(BIN)/pip install --quiet --no-compile --requirement requirements-dev.txt --requirement requirements-spacy.txt
	@touch $@

# numba does not notice when a kernel's helper in another file changes.
.venv/kernels: $(wildcard extraction/*.py extraction/*/*.py) | .venv/installed
	@find extraction -name '*.nb[ic]' -delete
	@touch $@
