PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-hosts test-browser bench examples clean

demo: .venv/demo.installed
	$(BIN)/python demo_site/build.py --check

test: .venv/test.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n auto

# Also needs hugo and jekyll on the PATH: see docs/development.md.
test-hosts: .venv/test.installed
	$(BIN)/python tests/other_hosts.py
	$(BIN)/pytest -m install

# Needs chromium on the PATH, or CHROMIUM set. Leaves its screenshots in build/screenshots.
test-browser: .venv/test.installed
	$(BIN)/pip install --quiet playwright
	$(BIN)/pytest -m browser

bench: .venv/bench.installed
	$(BIN)/python benchmarks/run.py $(TABLES)

examples:
	$(PYTHON) examples/generate.py

clean:
	rm -rf .venv build dist

.venv/%.installed: pyproject.toml $(wildcard requirements/*.txt)
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable . --requirement requirements/$*.txt
	touch $@
