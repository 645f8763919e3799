# Each target sets up .venv first, so a machine needs only Python 3.11 or later and make.
PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)
BIN := $(if $(filter Windows_NT,$(OS)),.venv/Scripts,.venv/bin)

.PHONY: demo test test-install test-oldest test-wheels lint reference bundle

# The readable view, even where the output goes to a log. There, each constraint gets one line.
demo: export TTY_COMPATIBLE = 1
demo: .venv/installed
	test -t 1 || export COLUMNS=120; \
	$(BIN)/phonotax compare english-latinate -o latinate.json --report latinate.html
	$(BIN)/phonotax score --model latinate.json --file examples/nonce.tsv

test: .venv/installed-test
	$(BIN)/python -m pytest -q -n auto

# Builds a wheel, and installs it and the last commit into fresh environments.
test-install: .venv/installed-test
	$(BIN)/python -m pytest -q -m install

# The tests again, on the oldest release of each dependency that pyproject.toml allows.
test-oldest: .venv/installed-test
	$(BIN)/uv venv -q --clear --python $(BIN)/python .venv/oldest
	$(BIN)/uv pip install -q --python .venv/oldest --resolution lowest-direct -e ".[test,cluster]"
	$(subst .venv,.venv/oldest,$(BIN))/python -m pytest -q -n auto

# On each other system, the releases that an installer would choose must all have wheels.
test-wheels: .venv/installed-test
	for system in x86_64-pc-windows-msvc x86_64-apple-darwin aarch64-apple-darwin; do \
	  for python in 3.11 3.13; do \
	    echo "wheels for $$system, Python $$python"; \
	    chosen="-q --python $(BIN)/python --python-platform $$system --python-version $$python"; \
	    rm -f .venv/chosen.txt; \
	    $(BIN)/uv pip compile $$chosen --extra cluster pyproject.toml -o .venv/chosen.txt && \
	    $(BIN)/uv pip compile $$chosen --only-binary :all: .venv/chosen.txt >/dev/null || exit 1; \
	  done; \
	done

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: .venv/installed
	$(BIN)/python scripts/reference.py

bundle: .venv/installed
	$(BIN)/python -m pip install -q -e ".[bundle]"
	$(BIN)/python scripts/bundle.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -e .
	$(BIN)/python -m compileall -q src
	@echo done > $@

.venv/installed-test: .venv/installed
	$(BIN)/python -m pip install -q -e ".[test,cluster]"
	@echo done > $@
