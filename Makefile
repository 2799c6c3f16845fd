PYTHON ?= python3
FUZZ ?= --seconds 600
BIN := .venv/bin
# The build step compiles the kernels in place and only when they change, so installs skip them.
INSTALL := UNRIDDLE_BUILD=skip $(BIN)/python -m pip install --quiet

.PHONY: demo test docs build lint lint-web fuzz fuzz-unsanitized bench clean

demo: .venv/with-base
	$(BIN)/python setup.py --quiet build_ext --inplace
	@$(BIN)/unriddle --version
	@command="unriddle optimize examples/models/plant.lp"; echo "$$ $$command"; $(BIN)/$$command
	@for puzzle in bricks factory memory octopus; do \
		command="unriddle solve $$puzzle examples/inputs/$$puzzle.txt"; \
		echo "$$ $$command"; $(BIN)/$$command || exit; \
	done
	@echo "$$ unriddle solve marbles 6 7 11"; $(BIN)/unriddle solve marbles 6 7 11
	@echo "To run these yourself, first run: . .venv/bin/activate"

test: build .venv/with-dev
	$(BIN)/python -m pytest --quiet -rfEs --numprocesses=auto --maxprocesses=4

docs: .venv/with-docs
	$(BIN)/mkdocs build --strict
	@echo "To read and search it: $(BIN)/python -m http.server --bind 127.0.0.1 --directory build/site"

build: .venv/with-base
	UNRIDDLE_BUILD=required $(BIN)/python setup.py --quiet build_ext --inplace
	$(BIN)/python -m compileall -q src

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

lint-web: node_modules
	node_modules/.bin/tsc
	node_modules/.bin/biome ci --error-on-warnings

fuzz: build
	UNRIDDLE_BUILD=sanitized $(BIN)/python setup.py --quiet build --build-base build/sanitized \
		--build-lib build/sanitized/lib
	$(BIN)/python tests/fuzzing.py --sanitized build/sanitized/lib $(FUZZ)

fuzz-unsanitized: build
	$(BIN)/python tests/fuzzing.py $(FUZZ)

bench: build .venv/with-bench
	$(BIN)/python benchmarks/peers.py $(INPUTS)

clean:
	rm -rf build dist
	find src -name '*.so' -delete

node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@

.venv/with-base: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	@# An older pip writes a command that imports re, which slows every start.
	$(INSTALL) 'pip>=25.2'
	$(INSTALL) 'setuptools>=77' 'Cython>=3.3' --editable .
	touch $@

.venv/with-dev .venv/with-bench .venv/with-docs: .venv/with-%: .venv/with-base
	$(INSTALL) --editable '.[$*]'
	touch $@
