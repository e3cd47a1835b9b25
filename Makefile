PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-hosts test-wheel test-browser test-workflows bench workflows clean

demo: .venv/demo.installed
	$(BIN)/python demo_site/build.py --check

test: .venv/test.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n auto

# Also needs hugo, jekyll and npm on the PATH: see CONTRIBUTING.md.
test-hosts: .venv/test.installed
	$(BIN)/python tests/other_generators.py
	$(BIN)/pytest -m install

# The wheel is built from the sdist, and tested in an environment that cannot see this folder's source.
test-wheel:
	rm -rf dist
	$(PYTHON) -m venv --clear build/wheel
	build/wheel/bin/pip install --quiet --requirement requirements/test.txt
	build/wheel/bin/pyproject-build
	build/wheel/bin/pip install --quiet dist/*.whl
	build/wheel/bin/pytest -n auto

# Needs chromium on the PATH, or CHROMIUM set. Leaves its screenshots in build/screenshots.
test-browser: .venv/test.installed
	$(BIN)/pip install --quiet playwright
	$(BIN)/pytest -m browser

# Needs actionlint and shellcheck on the PATH. Checks our own workflows, and those that `init` writes.
test-workflows: .venv/test.installed
	shellcheck --version
	actionlint
	$(BIN)/pytest tests/commands/test_init_workflows.py -k actionlint

# Runs the rows that have targets. For the other tables and flags: make bench TABLES=--help
bench: .venv/bench.installed build/zensical/bin/zensical
	$(BIN)/python benchmarks/run.py $(TABLES)

# Zensical and Pelican need different versions of Pygments, so they cannot share an environment.
build/zensical/bin/zensical:
	$(PYTHON) -m venv build/zensical
	build/zensical/bin/pip install --quiet zensical

# Writes the demo's workflows again. Run it after a change to the template of `news-sitemap init`.
workflows: .venv/test.installed
	$(BIN)/python .github/demo_workflows.py

clean:
	rm -rf .venv build dist

.venv/%.installed: pyproject.toml $(wildcard requirements/*.txt)
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable . --requirement requirements/$*.txt
	touch $@
