PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo run test check bench install

demo: .venv/.installed  ## Open the sample desk
	$(BIN)/desk demo $(ARGS)

run: .venv/.installed  ## Start your own desk
	$(BIN)/desk serve $(ARGS)

test: .venv/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

check: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --check --lint
	$(BIN)/mypy
	$(BIN)/lint-imports
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py makemigrations --check --dry-run

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

install: .venv/.installed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv. This takes a minute or two, once."
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[dev,postgres,redis]'
	@touch $@ .venv/.installed
