"""The benchmarks run and compare like with like. No test here depends on a time."""

import json

import pytest
from support.helpers import cli

from rbass.bench import decode, gate, train
from rbass.bench.measure import compare, measure
from rbass.params import ConformerParams

SMALL = ConformerParams(
    width=16, encoder_layers=1, decoder_layers=1, feed_forward=16, kernel=3, vocabulary=40
)


def test_sides_take_turns_after_a_warm_up():
    calls = []
    sides = {name: lambda name=name: calls.append(name) for name in "ab"}
    seconds = measure(sides, 2, {"a": lambda: calls.append("short")})
    assert calls == ["short", "b", "a", "b", "a", "b"]
    assert [len(times) for times in seconds.values()] == [2, 2]
    compared = compare({"a": [4, 9, 40], "b": [2, 3, 4]}, "a", "b")
    assert compared == {"ratio": 3, "spread": [2, 10], "seconds": {"a": 9, "b": 3}}


def test_decode_gives_both_sides_the_same_sixty_tokens():
    result = decode.run([1, 4], 1, SMALL)
    assert [(case["tokens"], case["same_tokens"]) for case in result["cases"]] == [(60, True)] * 4
    first = result["cases"][0]
    assert (first["beam"], first["blocks"], first["ratio"]) == (4, 4, result["ratio"])


def test_gate_drops_86_percent_on_each_side():
    cases = gate.run([2], 1, "fp32", True, SMALL)["cases"]
    assert [(case["mode"], case["policy"], case["dropped_pct"]) for case in cases] == [
        (mode, policy, 86) for mode in ("streaming", "final") for policy in ("scout", "gate")
    ]


def test_train_steps_both_trainers():
    result = train.run(1, "fp32", SMALL)
    rates = result["audio_seconds_per_second"]
    assert rates["rbass"] / rates["espnet"] == pytest.approx(result["ratio"], abs=0.02)


def test_the_command_prints_one_json_object():
    done = cli("bench", "features", "--json", "--repeats", "1", "--threads", "1")
    result = json.loads(done.stdout)
    assert result["spread"] == [result["ratio"]] * 2
    assert (result["files"], result["hardware"]["threads"]) == (60, 1)
