"""The stages that train and compare summarizers."""

from rbass.params import LABEL_KINDS, Params
from rbass.workflow.stage import Stage, same


def summarizer_stages(params: Params) -> list[Stage]:
    """The stages that these parameters call for, each after those that it needs."""
    audio = params.pretrained is None
    features = same("features") if audio else {}
    recogniser = same("asr") if audio else {}
    examples = same("blocks") | features
    labels = same(*(f"labels_{kind}" for kind in LABEL_KINDS))
    common = ("seed", "precision")

    corpus_params = ("corpus",) if params.corpus.path else ("corpus", "seed")
    stages = [Stage("corpus", "corpus", params=corpus_params, constants={"needs_media": audio})]
    if audio:
        stages += [
            Stage("features", "features", same("corpus"), ("features", "part_size")),
            Stage(
                "asr", "asr", same("corpus", "features"), ("blocks", "conformer", "asr", *common)
            ),
        ]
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
            ("bass", *common) if audio else ("pretrained", "bass", *common),
        ),
    ]
    for kind in LABEL_KINDS:
        inputs = examples | {"labels": f"labels_{kind}", "summarizer": "bass"}
        if params.adapt:
            stages.append(Stage(f"adapt_{kind}", "adapt", inputs, ("adapt", *common)))
            inputs = inputs | {"summarizer": f"adapt_{kind}"}
        stages.append(Stage(f"gate_{kind}", "gate", inputs, ("gate", *common)))
        if params.scout:
            stages.append(Stage(f"scout_{kind}", "scout", inputs, ("scout", "seed")))
    policies = same(*(stage.name for stage in stages if stage.module == "gate"))
    scouts = same(*(stage.name for stage in stages if stage.module == "scout"))
    if params.select:
        settings = ("select", "search", "part_size", "precision")
        stages.append(Stage("calibrate", "calibrate", examples | scouts, settings))
        scouts = scouts | same("calibrate")
    stages += [
        Stage("baselines", "baselines", same("blocks"), ("decode.split",)),
        Stage(
            "decode",
            "decode",
            examples | labels | same("bass") | policies | scouts,
            ("decode", "search", "part_size", *common),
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
    return stages
