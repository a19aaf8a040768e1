PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --no-compile

.PHONY: run test static-checks python-tests bench

run: .venv/installed
	$(BIN)/brat-assist demo

# Installing and type checking use one core, and browser tests often wait, so the parts run side by side.
test:
	$(MAKE) --jobs 2 static-checks python-tests

static-checks: .venv/installed-for-tests node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	npm test

python-tests: .venv/installed-for-tests browser
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 3 --dist worksteal

bench: .venv/installed-for-tests
	$(PIP) -e '.[bench]'
	$(BIN)/python -m benchmarks $(ONLY)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) -e .
	touch $@

# On Linux, PyPI's torch is a GPU build of several GB. Take a CPU build from pip's own sources or from PyTorch's.
.venv/installed-for-tests: .venv/installed
	$(BIN)/python -c 'import torch' 2>/dev/null || $(PIP) 'torch==2.13.0+cpu' 2>/dev/null \
		|| $(PIP) --retries 0 torch --index-url https://download.pytorch.org/whl/cpu || $(PIP) torch
	$(PIP) -e '.[test,neural,clusters]'
	touch $@

node_modules/installed: package.json package-lock.json
	@command -v npm >/dev/null || { echo 'The tests need Node.js 18.18 or later, with npm.' >&2; exit 1; }
	npm ci --ignore-scripts --no-audit --no-fund
	touch $@

.PHONY: browser
browser: .venv/installed-for-tests
	@command -v chromium chromium-browser google-chrome >/dev/null || $(BIN)/playwright install chromium
