PYTHON ?= python$(shell cat .python-version)
DATA ?= ../shared/data
BIN := .venv/bin
# Tests and benchmarks start many commands, and each would compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint faults bench

demo: .venv/base.installed
	$(BIN)/pathloom demo

test: .venv/test.installed
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: .venv/test.installed .venv/lint.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

faults: .venv/test.installed
	$(BIN)/pytest tests/faults tests/server --all-faults --numprocesses 2

bench: .venv/bench.installed
	$(BIN)/python -m benchmarks.commands $(DATA)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "Pathloom needs Python 3.14: make PYTHON=path/to/python3.14 ...")'
	$(PYTHON) -m venv .venv

.venv/%.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable '.$(if $(filter-out base,$*),[$*])'
	@touch $@
