import os
import sys
from pathlib import Path

import pytest
from helpers import SHARED, tiny_backbone
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# Stages that DVC starts must find this environment's rbass, and log to no real server.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
os.environ.pop("MLFLOW_TRACKING_URI", None)
os.environ.pop("MLFLOW_REGISTRY_URI", None)


@pytest.fixture(params=["conformer", "bart", "t5", "gated-t5"])
def backbone(request):
    return tiny_backbone(request.param)


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the real test data is not in ../shared/data")
    return SHARED
