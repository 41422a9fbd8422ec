"""The stages that train and compare summarizers, and the systems that they compare."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rbass.corpus.read import read_corpus
from rbass.experiments.summarizer import sizing
from rbass.experiments.summarizer.params import Params
from rbass.experiments.summarizer.recipe import fitted
from rbass.experiments.summarizer.records import System
from rbass.options import ENGLISH_DRAFT, OTHER_DRAFT, RECOGNISER
from rbass.params import InferencePrecision
from rbass.workflow.extents import Extent, Limits
from rbass.workflow.stage import EVERY_CORE, RUNS_MODEL, TRAINS_MODEL, Stage, declare, recognises

_stage = partial(declare, __package__)
_RESULTS = "systems.csv labels.json metrics.json tradeoff.png relevance.png report.html"
_REGISTERED = TRAINS_MODEL | {"registers_model": True}
_POLICY = _REGISTERED | {"scales": False}


class SummarizerPipeline(Params):
    purpose = "Trains BASS and R-BASS, and reports dropped blocks against ROUGE."
    model_keys = ("asr.checkpoint",)
    plots = ({"results/systems.csv": {"template": "scatter", "x": "dropped_pct", "y": "rouge_l"}},)

    def stages(self) -> list[Stage]:
        stages = [*self._preparation(), *self._models()]
        stages += self._comparison(stages)
        # DVC refuses to track a key that params.yaml leaves out.
        decoding = ("search", "decode.precision" if self.decode.precision else "precision")
        # Gain labels are made with a bundle, and do not depend on how it decodes.
        return [
            replace(stage, decoding=decoding)
            if (stage.has_bundle and stage.name != "asr") or stage.name == "labels_gain"
            else stage
            for stage in stages
        ]

    def systems(self) -> list[System]:
        """In the table's order for each model, and `bass` first."""
        systems = [System("bass", "bass")]
        systems += [System(name, "bass", name) for name in self.decode.untrained_policies]
        for kind in self.labels.kinds:
            model = f"adapt_{kind}" if self.adapt else "bass"
            gate, scout = f"gate_{kind}", f"scout_{kind}"
            if self.adapt:
                systems.append(System(model, model))
            if self.gate and self.decode.wants(gate):
                systems.append(System(gate, model, "gate", f"{gate}/bundle"))
            if kind in self.scout_kinds:
                policy = ("query_scout", scout) if self.queries else ("scout", f"{scout}/bundle")
                systems.append(System(scout, model, *policy, matched_to=gate))
        if self.retrieval:
            model = "bass_retrieval"
            scouts = [each._replace(model=model) for each in systems if each.policy == "scout"]
            systems += [System(model, model), *scouts, System("stopper", model, "stopper", model)]
        if self.fnet and self.decode.wants("fnet"):
            systems.append(System("fnet", "fnet", encoder="fnet"))
        return systems

    def media_files(self, corpus: Path) -> Iterator[tuple[str, bool]]:
        audio = self.features is not None
        for each in read_corpus(corpus, audio):
            # Without a transcript, a text recipe reads the audio too.
            yield from ((file, audio or not each.text) for file in each.files)

    @classmethod
    def fit_recipe(cls, settings: Any, corpus: Path) -> Any:
        return fitted(settings, corpus)

    def precision_of(self, stage: Stage) -> InferencePrecision:
        return ("decode" in stage.params and self.decode.precision) or super().precision_of(stage)

    def extents(self) -> list[Extent]:
        return sizing.extents(self)

    def sliced(self, extents: Sequence[Extent]) -> dict[str, Any]:
        return sizing.sliced(self, extents)

    def limits(self, stage: Stage) -> Limits:
        return sizing.limits(self, stage)

    def scratch_bytes(self, stage: Stage, extents: Sequence[Extent]) -> float:
        return sizing.scratch_bytes(self, stage, extents)

    @property
    def _recognisers(self) -> list[str]:
        """The smaller model aligns transcripts, which only a model of audio needs."""
        corpus = self.corpus
        if corpus.recogniser or not corpus.path:
            return [corpus.recogniser] if corpus.recogniser else []
        small = ENGLISH_DRAFT if corpus.language in (None, "en") else OTHER_DRAFT
        return [RECOGNISER, *[small] * bool(self.features and corpus.align)]

    @property
    def _examples(self) -> str:
        return "blocks features" if self.features else "blocks"

    def _preparation(self) -> Iterator[Stage]:
        audio = self.features is not None
        keys = "corpus" if self.corpus.path else "corpus seed"
        if self.corpus.path and audio:
            keys += " blocks.seconds" + " asr.checkpoint" * bool(self.asr and self.asr.checkpoint)
        traits = recognises(*self._recognisers)
        yield _stage("corpus", "", keys, constants={"needs_media": audio}, **traits)
        if audio:
            yield _stage(
                "features", "corpus", "features part_size", fans_out=True, resources=EVERY_CORE
            )
        if self.asr:
            keys = "blocks conformer asr seed precision"
            yield _stage("asr", "corpus features", keys, preflight=True, **TRAINS_MODEL)
        yield _stage(
            "blocks",
            "corpus features" if audio else "corpus",
            "blocks" + " queries" * bool(self.queries),
        )
        yield _labels("lexical", "blocks", "")
        yield _labels(
            "semantic", "blocks", "precision", models=(self.labels.semantic.model,), **RUNS_MODEL
        )
        if self.labels.span:
            yield _labels("span", "blocks", "")

    def _query_scouts(self, kinds: Container[str]) -> Iterator[Stage]:
        """They read words alone, and so need no summarizer."""
        for kind in filter(kinds.__contains__, self.scout_kinds if self.queries else ()):
            name, inputs = f"query_scout=scout_{kind}", f"blocks labels=labels_{kind}"
            yield _stage(name, inputs, "scout seed", trains=True, extra="train")

    def _models(self) -> Iterator[Stage]:
        examples = self._examples
        start, keys = ("asr", "") if self.asr else ("", "pretrained")
        keys += " bass seed precision" + " queries" * bool(self.queries)
        yield from self._query_scouts({"lexical", "semantic", "span"})
        start += f" scout=scout_{self.bass.scout}" * bool(self.bass.scout)
        models = (self.pretrained.name,) if self.pretrained else ()
        yield _stage(
            "bass", f"{examples} {start}", keys, preflight=True, models=models, **_REGISTERED
        )
        if self.labels.gain:
            yield _labels("gain", f"{examples} bass", "precision", **RUNS_MODEL)
            yield from self._query_scouts({"gain"})
        if self.retrieval:
            keys = "retrieval seed precision"
            yield _stage("retrieval=bass_retrieval", "blocks bass", keys, **_REGISTERED)
        if self.fnet:
            yield _stage("fnet", f"{examples} asr", "fnet seed precision", **TRAINS_MODEL)
        for kind in self.labels.kinds:
            model = f"adapt_{kind}" if self.adapt else "bass"
            for section, keys, summarizer, traits in (
                ("adapt", "adapt seed precision", "bass", TRAINS_MODEL),
                ("gate", "gate seed precision", model, _POLICY),
                ("scout", "scout seed", model, _POLICY),
            ):
                scouted = kind in self.scout_kinds and not self.queries
                if scouted if section == "scout" else getattr(self, section):
                    inputs = f"{examples} labels=labels_{kind} summarizer={summarizer}"
                    yield _stage(f"{section}={section}_{kind}", inputs, keys, **traits)

    def _comparison(self, earlier: list[Stage]) -> Iterator[Stage]:
        systems, shared = self.systems(), {"fans_out": True, **RUNS_MODEL}
        if self.select:
            candidates = [each for each in systems if each.trained_in and each.policy != "gate"]
            if self.retrieval:
                candidates = [each for each in candidates if each.model == "bass_retrieval"]
            needed = [name for each in candidates for name in (each.trained_in, each.model)]
            inputs = " ".join([self._examples, *(str(name).partition("/")[0] for name in needed)])
            traits = shared | {"has_bundle": True, "registers_model": True}
            keys = "select search part_size precision"
            yield _stage("calibrate", inputs, keys, constants={"systems": candidates}, **traits)
        yield _stage("baselines", "blocks", "decode.split")
        oracles = {f"oracle_{kind}": f"labels_{kind}" for kind in self.labels.kinds}
        models = [stage.name for stage in earlier if stage.trains and stage.name != "asr"]
        yield _stage(
            "decode",
            " ".join([self._examples, *oracles.values(), *models, "calibrate" * bool(self.select)]),
            "decode search part_size seed precision",
            constants={"systems": systems, "oracles": oracles},
            preflight=True,
            **shared,
        )
        keys = "evaluate decode.split seed precision"
        judges = tuple(filter(None, [self.evaluate.bert_model, self.evaluate.unieval_model]))
        traits = RUNS_MODEL if judges else {"extra": "train"}
        yield _stage("evaluate", "blocks decode baselines", keys, models=judges, **traits)
        inputs = "blocks evaluate decode baselines labels_lexical labels_semantic"
        inputs += " asr" * bool(self.asr)
        yield _stage("report", inputs, "decode.split", results=tuple(_RESULTS.split()))


def _labels(kind: str, inputs: str, keys: str, **traits: Any) -> Stage:
    keys = f"labels.{kind} labels.train_recordings part_size {keys}"
    return _stage(f"labels=labels_{kind}", inputs, keys, fans_out=True, **traits)
