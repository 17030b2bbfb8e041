PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test check

demo: .venv/installed
	$(BIN)/webgrove demo

test: .venv/installed
	$(BIN)/pytest --numprocesses auto

check: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
