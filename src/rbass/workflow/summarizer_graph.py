"""The stages that train and compare summarizers."""

from dataclasses import replace

from rbass.params import LABEL_KINDS, Params
from rbass.workflow.stage import Stage, same


def summarizer_stages(params: Params) -> list[Stage]:
    """The stages that these parameters call for, each after those that it needs."""
    audio = params.features is not None
    features = same("features") if audio else {}
    recogniser = same("asr") if params.asr else {}
    examples = same("blocks") | features
    labels = same(*(f"labels_{kind}" for kind in LABEL_KINDS))
    common = ("seed", "precision")

    corpus_params: tuple[str, ...] = ("corpus",) if params.corpus.path else ("corpus", "seed")
    if params.corpus.path and audio:
        corpus_params += ("blocks.seconds",)
        corpus_params += ("asr.checkpoint",) if params.asr and params.asr.checkpoint else ()
    stages = [Stage("corpus", "corpus", params=corpus_params, constants={"needs_media": audio})]
    if audio:
        stages.append(Stage("features", "features", same("corpus"), ("features", "part_size")))
    if params.asr:
        asr_params = ("blocks", "conformer", "asr", *common)
        stages.append(Stage("asr", "asr", same("corpus", "features"), asr_params, preflight=True))
    stages += [
        Stage("blocks", "blocks", same("corpus") | features, ("blocks",)),
        Stage(
            "labels_lexical",
            "labels",
            same("blocks"),
            ("labels.lexical", "labels.train_recordings", "part_size"),
        ),
        Stage(
            "labels_semantic",
            "labels",
            same("blocks"),
            ("labels.semantic", "labels.train_recordings", "part_size", "precision"),
        ),
        Stage(
            "bass",
            "bass",
            examples | recogniser,
            ("bass", *common) if params.asr else ("pretrained", "bass", *common),
            preflight=True,
        ),
    ]
    if params.labels.gain:
        gain_params = ("labels.gain", "labels.train_recordings", "part_size", "precision")
        stages.append(Stage("labels_gain", "labels", examples | same("bass"), gain_params))
    if params.retrieval:
        inputs = same("blocks", "bass")
        stages.append(Stage("bass_retrieval", "retrieval", inputs, ("retrieval", *common)))
    if params.fnet:
        stages.append(Stage("fnet", "fnet", examples | recogniser, ("fnet", *common)))

    def outputs(*modules: str) -> dict[str, str]:
        return same(*(stage.name for stage in stages if stage.module in modules))

    # Each model, by its stage, with the policies that run on it.
    systems: dict[str, list[str]] = {"bass": []}
    for kind in (name.removeprefix("labels_") for name in outputs("labels")):
        model = "bass"
        inputs = examples | {"labels": f"labels_{kind}", "summarizer": model}
        if params.adapt:
            model = f"adapt_{kind}"
            stages.append(Stage(model, "adapt", inputs, ("adapt", *common)))
            inputs, systems[model] = inputs | {"summarizer": model}, []
        if params.gate:
            stages.append(Stage(f"gate_{kind}", "gate", inputs, ("gate", *common)))
            systems[model].append(f"gate_{kind}")
        if params.scout:
            stages.append(Stage(f"scout_{kind}", "scout", inputs, ("scout", "seed")))
            systems[model].append(f"scout_{kind}")
    if params.retrieval:
        systems["bass_retrieval"] = [*outputs("scout"), "stopper"]
    if params.fnet:
        systems["fnet"] = []
    if params.select:
        candidates = {
            model: before_encoder
            for model in (["bass_retrieval"] if params.retrieval else systems)
            if (before_encoder := [each for each in systems[model] if each not in outputs("gate")])
        }
        inputs = examples | outputs("scout") | same(*candidates)
        select_params = ("select", "search", "part_size", "precision")
        stages.append(
            Stage("calibrate", "calibrate", inputs, select_params, {"systems": candidates})
        )
    stages += [
        Stage("baselines", "baselines", same("blocks"), ("decode.split",)),
        Stage(
            "decode",
            "decode",
            examples
            | outputs("labels")
            | outputs("bass", "adapt", "gate")
            | outputs("scout")
            | outputs("calibrate", "retrieval", "fnet"),
            ("decode", "search", "part_size", *common),
            {"systems": systems},
            preflight=True,
        ),
        Stage(
            "evaluate",
            "evaluate",
            same("blocks", "decode", "baselines"),
            ("evaluate", "decode.split", *common),
        ),
        Stage(
            "report",
            "report",
            same("blocks", "evaluate", "decode", "baselines") | labels | recogniser,
            ("decode.split",),
        ),
    ]
    # DVC refuses to track a key that params.yaml leaves out.
    decoding = ("search", "decode.precision" if params.decode.precision else "precision")
    # Gain labels are made with a bundle, and do not depend on how it decodes.
    return [
        replace(stage, decoding=decoding)
        if (stage.has_bundle and stage.name != "asr") or stage.name == "labels_gain"
        else stage
        for stage in stages
    ]
