# Each target makes its own virtual environment from the pinned versions in requirements/.
PYTHON ?= python3
PLAY := .venv
TEST := .venv-test
BENCH := .venv-bench
LOWEST := .venv-lowest
BUILD := pyproject.toml setup.py games/connect4/prover.py
# Tests start hundreds of processes, and each would compile afresh where Python may not cache.
BYTECODE := -m compileall -q bots cli config devices engine games host protocol runtime search tests/support

.PHONY: play test test-lowest test-system lint lint-js bench lock clean

play: $(PLAY)/.ready ## Play on the simulated board; flags go in ARGS, as in ARGS=--lan
	@$(PLAY)/bin/glowboard play $(ARGS)

test: $(TEST)/.ready
	@$(TEST)/bin/python $(BYTECODE)
	$(TEST)/bin/pytest -q --numprocesses=4 --dist=worksteal $(ARGS)

test-lowest: ## The tests, with the lowest versions that pyproject.toml allows; needs uv
	uv venv --quiet --clear --python $(PYTHON) $(LOWEST)
	uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct pyproject.toml \
		--extra chess --extra hardware > $(LOWEST)/lowest.txt
	uv pip install --quiet --python $(LOWEST) --requirement $(LOWEST)/lowest.txt --group test pip
	uv pip install --quiet --python $(LOWEST) --no-deps --editable .
	@# Each msgspec lays out the same schema in its own way.
	$(LOWEST)/bin/pytest -q --numprocesses=4 --dist=worksteal -k 'not published_schemas' $(ARGS)

test-system: $(TEST)/.ready ## The install guide on an emulated Debian; tests/system/booted.py has its needs
	$(TEST)/bin/pytest --capture=no --exitfirst --durations=4 tests/system/booted.py $(ARGS)

lint: $(TEST)/.ready lint-js
	$(TEST)/bin/ruff check .
	$(TEST)/bin/ruff format --check .
	$(TEST)/bin/mypy
	$(TEST)/bin/lint-imports

lint-js: node_modules/.ready ## Only this needs Node; tsconfig.json says what is checked
	node_modules/.bin/biome check --error-on-warnings --no-errors-on-unmatched
	$(PYTHON) .ci/check_js_types.py

bench: $(BENCH)/.ready ## Every benchmark, or those named in ARGS
	@$(BENCH)/bin/python $(BYTECODE)
	$(BENCH)/bin/python -m benchmarks $(ARGS)

lock: ## Pin the newest versions that pyproject.toml allows; needs uv
	$(call pin,play,--extra chess)
	$(call pin,test,--extra chess --extra hardware --group test)
	$(call pin,bench,--extra chess --extra hardware --group test --group bench)

clean:
	rm -rf $(PLAY) $(TEST) $(LOWEST) $(BENCH) node_modules build dist *.egg-info games/connect4/_prover_*

$(PLAY)/.ready: $(BUILD) requirements/play.txt
	$(call install,play)

$(TEST)/.ready: $(BUILD) requirements/test.txt
	$(call install,test)

$(BENCH)/.ready: $(BUILD) requirements/bench.txt
	$(call install,bench)

node_modules/.ready: package.json package-lock.json
	@command -v npm >/dev/null || { echo "Checking JavaScript needs Node 18 or later, and npm"; exit 1; }
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

define install
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Glowboard needs Python 3.11 or later: try make PYTHON=python3.11")'
	@echo "Setting up $(@D), which happens only once..."
	@$(PYTHON) -m venv $(@D)
	@$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement requirements/$(1).txt
	@$(@D)/bin/pip install --quiet --disable-pip-version-check --no-deps --editable .
	@touch $@
endef

pin = uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
	pyproject.toml $(2) $(ARGS) --output-file requirements/$(1).txt
