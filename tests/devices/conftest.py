from contextlib import nullcontext

import pytest
from support.simulated import simulated_gpu


@pytest.fixture(params=["simulated", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    """Within it, `Runtime.choose` gives a second device."""
    return simulated_gpu if request.param == "simulated" else nullcontext
