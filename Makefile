PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test browsers lint bench soak docs

demo: .venv/installed
	@if [ -e sallow.ague ]; then $(BIN)/ague status -c sallow.ague; else $(BIN)/ague demo; fi
	@echo; echo "To use the ague command here, run: . $(BIN)/activate"

test: .venv/installed-dev
	$(BIN)/python -m pytest -q -n 3 --dist worksteal -m "not browser"

# The tests that work a real browser, in Chromium and then in Firefox.
browsers: .venv/installed-dev
	$(BIN)/python -m pytest -q -n 2 --dist worksteal -m browser
	AGUE_BROWSER=firefox $(BIN)/python -m pytest -q -n 2 --dist worksteal -m browser

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Compiled first, as an installed copy would be. PARTS=--help lists the parts.
bench: .venv/installed-dev
	$(BIN)/python -m compileall -q journal projections
	$(BIN)/python -m tests.benchmarks $(PARTS)

# Every test, with all of its seeds.
soak: .venv/installed-dev
	AGUE_SOAK=1 AGUE_FUZZ=5000 $(BIN)/python -m pytest -q -n 2 --dist worksteal

# Writes the references, the output in the manual's examples, and the golden exports again.
docs: .venv/installed-dev
	AGUE_UPDATE=1 $(BIN)/python -m pytest -q tests/cli/test_docs.py tests/files/test_exports.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -e .
	$(BIN)/python -m compileall -q journal projections
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install -q -e '.[dev]'
	@touch $@
