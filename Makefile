.PHONY: install demo test test-quick test-cluster images push lint lock
export PATH := $(CURDIR)/.venv/bin:$(PATH)
WITH_MODELS = api asr bass bench e2e llm/test_engines.py punctuation released runtime/test_convert.py training \
	experiments/test_preflight.py metrics/test_embedding_scores.py metrics/test_unieval.py

install: .venv/installed

.venv/installed: requirements.lock pyproject.toml
	scripts/install.sh
	touch $@

demo: install
	.venv/bin/dvc repro
	@echo 'Open results/report.html, or run: .venv/bin/rbass ui'

test: install .venv/speaker-model
	.venv/bin/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

# No model can be loaded here, so a test that needs one must be marked `model`.
test-quick: install
	HF_HUB_OFFLINE=1 HF_HOME=/dev/null RBASS_CACHE=/dev/null .venv/bin/pytest --numprocesses 2 \
		-m 'not model' --dist worksteal $(addprefix --ignore tests/,$(WITH_MODELS))

.tools:
	scripts/install-cluster-tools.sh

.venv/speaker-model: | install
	.venv/bin/python scripts/export-speaker-model.py $@

images:
	images/build.sh

push:
	PUSH=1 images/build.sh

test-cluster: install .tools images
	.venv/bin/pytest -m containers

lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy src
	.venv/bin/lint-imports
	.venv/bin/rbass render --check

lock:
	.venv/bin/uv pip compile --quiet --universal --python-version 3.12 --all-extras \
		--no-header --no-annotate pyproject.toml --output-file requirements.lock
