PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: demo test lint docs bench

demo: $(VENV)/.plugin
	$(VENV)/bin/kubectl-capi_version status -f examples/fleet.yaml

test: $(VENV)/.tools
	$(VENV)/bin/pytest

lint: $(VENV)/.tools
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

bench: $(VENV)/.tools
	$(VENV)/bin/python -m benchmark $(FLEETS)

docs: $(VENV)/.plugin
	$(VENV)/bin/kubectl-capi_version rules -o markdown > docs/rules.md

$(VENV)/.plugin: setup.cfg
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --editable .
	touch $@

$(VENV)/.tools: $(VENV)/.plugin
	$(VENV)/bin/pip install --quiet --editable '.[dev]'
	touch $@
