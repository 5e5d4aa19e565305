# Needs only Python 3.11+ and make: each target sets up .venv first. Only lint needs Node too.
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)

.PHONY: demo serve test lint lowest bench bench-long reports

demo: .venv/.product  ## Play a million deals at a mixed table and write the report
	$(BIN)/tienlen simulate champion planner greedy random --games 200k --report

serve: .venv/.web  ## Play in a browser. Options go in ARGS: make serve ARGS="--host 0.0.0.0"
	$(BIN)/tienlen serve $(ARGS)

# The first line compiles the engine once, where each test process would otherwise do so.
test: .venv/.tools
	$(BIN)/python -m tests.warm_cache
	$(BIN)/python -m pytest -n 2 --dist worksteal

lint: .venv/.tools node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports
	npm run --silent lint

# Name a few tests to save time: make lowest TESTS=tests/test_readme.py
lowest: .venv/.product  ## Run the tests on the oldest libraries that pyproject.toml allows
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --python .venv/lowest --resolution lowest-direct --editable '.[dask,web]'
	$(BIN)/uv pip install --python .venv/lowest --quiet duckdb hypothesis playwright psutil pytest xlsxwriter
	$(BIN:.venv/%=.venv/lowest/%)/python -m pytest $(TESTS)

bench: .venv/.web .venv/.peers  ## Measure speed, memory and strength, in half an hour
	$(BIN)/python -m benchmarks

bench-long: .venv/.product  ## Train players and check the intervals, which takes hours
	$(BIN)/python -m benchmarks --long

reports: .venv/.product  ## Make the studies in reports/ again
	$(BIN)/python -m reports

.venv/.product: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Python 3.11 or newer is needed. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.web: .venv/.product
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[web]'
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

.venv/.tools: .venv/.product
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@

# The peers have no build for some systems; the benchmarks then skip them and say so.
.venv/.peers: .venv/.product
	-$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[bench]' && touch $@
