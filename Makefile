.PHONY: install demo test test-quick test-cluster test-gpu images push lint lock
export PATH := $(CURDIR)/.venv/bin:$(PATH)
WITH_MODELS = api asr bass bench cluster/test_argo_server.py devices e2e llm/test_engines.py punctuation released runtime/test_convert.py training \
	experiments/test_preflight.py metrics/test_embedding_scores.py metrics/test_unieval.py

install: .venv/installed

.venv/installed: requirements.lock pyproject.toml .python-version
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

# It needs no model hub.
test-gpu: install
	.venv/bin/python -c 'from rbass.nn.device import require_gpus; require_gpus(1)'
	.venv/bin/pytest -m gpu tests/devices
	.venv/bin/rbass bench decode --beam 8 --json
	.venv/bin/rbass bench gate --beam 8 --json
	.venv/bin/rbass bench train --precision fp32 --json

lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy src
	.venv/bin/lint-imports
	.venv/bin/rbass render --check

lock:
	.venv/bin/uv pip compile --quiet --universal --python-version $$(cat .python-version) --all-extras \
		--no-header --no-annotate pyproject.toml --output-file requirements.lock
