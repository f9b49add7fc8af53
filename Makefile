PYTHON ?= python3.14
BIN := .venv/bin
TUTORIALS := $(wildcard notebooks/tutorials/*.ipynb)
TABLES := $(filter-out notebooks/report.ipynb $(TUTORIALS),$(wildcard notebooks/*.ipynb notebooks/*/*.ipynb))

.PHONY: run lab test lint notebooks demos report docs

# Reproduce every table on the built-in data.
run: .venv/installed
	$(BIN)/gaelib reproduce --profile demo --out out

lab: .venv/installed
	$(BIN)/jupyter lab --allow-root --ServerApp.root_dir=. notebooks/tutorials/01_quickstart.ipynb

test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadscope --nbval --nbval-current-env tests notebooks

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Refresh the committed outputs that are drawn from the shipped records. This trains nothing.
notebooks: .venv/installed
	$(BIN)/python -m gaelib_papers.refresh $(or $(NOTEBOOKS),$(TABLES))

# Refresh all committed outputs, with the demos and the tutorials.
demos: .venv/installed
	$(BIN)/python -m gaelib_papers.refresh --live $(or $(NOTEBOOKS),$(TABLES) $(TUTORIALS))

# Execute the report's notebook, and write reports/README.md and the README's headline.
report: .venv/installed
	$(BIN)/python -m gaelib_papers.refresh notebooks/report.ipynb
	$(BIN)/python -m gaelib_papers.report

# Build the manual and the API reference into site/.
docs: .venv/installed-dev
	$(BIN)/mkdocs build --strict

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info[:2] != (3, 14) and "gaelib needs Python 3.14: make PYTHON=path/to/python3.14")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r requirements.txt -e .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@
