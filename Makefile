PYTHON ?= python$(file <.python-version)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test test-slow lint bench

demo: .venv/installed
	$(BIN)/casemix demo --out demo

test: .venv/installed-dev
	$(BIN)/pytest -m "not slow" --numprocesses auto --dist loadscope

test-slow: .venv/installed-slow
	$(BIN)/pytest -m slow --numprocesses 2 --dist loadscope --no-loadscope-reorder

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/sqlfluff lint --processes 0 models tests analyses
	$(BIN)/python python/tools/lint_compiled_sql.py

bench: .venv/installed-bench
	PYTHONPATH=python:python/tests $(BIN)/python -m benchmarks $(JOBS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$*]"
	touch $@
