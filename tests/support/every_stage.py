"""Small projects that between them have every stage, the optional ones too, and need no hub."""

from random import Random

from support.helpers import cli, edit_params, write_manifest
from support.models import WORDS, tiny_backbone
from support.projects import TINY_CONFORMER
from support.studies import TRAINING, learnable_text, tiny_encoder

FEW = {"steps": 4, "validate_every": 4, "batch_size": 4}
_SHARE = {"drop_share": 0.5}


def tiny_model(kind, folder, words=WORDS):
    backbone = tiny_backbone(kind, words=words)
    backbone.model.save_pretrained(folder)
    backbone.tokenizer.save_pretrained(folder)
    return str(folder)


def _common(folder, words=WORDS):
    encoder = tiny_encoder(folder / "encoder", words)
    return {
        "part_size": 4,
        "bass": FEW,
        "scout": FEW | {"width": 8},
        "labels": {"train_recordings": None, "lexical": _SHARE}
        | {"semantic": _SHARE | {"model": encoder}},
        "select": {"drop_pct": 50, "rouge_l_budget": None},
        "search": {"min_tokens": 0, "max_tokens": 6, "beam": 2},
        "decode": {"thresholds": [0.5]},
        "evaluate": {"bert_model": encoder, "bert_layer": 1, "resamples": 100},
    }


def _records(folder):
    random = Random(0)

    def record(number, split):
        words = random.choices(WORDS, k=24)
        return {"id": f"{split}{number}", "split": split, "transcript": " ".join(words) + "."} | {
            "summary": " ".join(random.sample(words, 3))
        }

    sizes = {"train": 12, "val": 4, "test": 6}
    records = [record(n, split) for split, size in sizes.items() for n in range(size)]
    return write_manifest(folder / "corpus.jsonl", records)


def audio(folder):
    cli("init", folder, "--recipe", "demo")
    settings = _common(folder, ["learn", "to", "a", "the", "in", "and", "my", "is", "i"])
    settings["labels"]["gain"] = _SHARE
    settings["scout"]["labels"] = ["gain"]
    settings["decode"]["systems"] = ["gate_gain", "scout_gain", "selected", "fnet"]
    settings["evaluate"]["unieval_model"] = tiny_model("t5", folder / "judge", ["Yes", "No"])
    settings["bass"] = FEW | {"updater": "hierarchical"}
    return settings | {
        "corpus": {"train": 8, "val": 2, "test": 6},
        "conformer": TINY_CONFORMER | {"vocabulary": 100},
        "asr": FEW,
        "fnet": FEW,
        "gate": FEW | {"width": 8, "draft_tokens": 4},
    }


def text(folder):
    cli("init", folder, "--recipe", "how2-retrieval", "--corpus", _records(_made(folder)))
    return _common(folder) | {
        "pretrained": {"name": tiny_model("bart", folder / "bart")},
        "blocks": {"words": 6},
        "retrieval": FEW,
        "adapt": FEW,
    }


def queries(folder):
    cli("init", folder, "--recipe", "qmsum", "--corpus", _meetings(_made(folder)))
    settings = _common(folder)
    settings["labels"]["span"] = {"threshold": 0.5}
    return settings | {
        "pretrained": {"name": tiny_model("bart", folder / "bart")},
        "blocks": {"words": 6},
        "bass": FEW | {"drop_pct": 50},
    }


def _meetings(folder):
    random = Random(0)

    def meeting(number, split):
        turns = [" ".join(random.choices(WORDS, k=6)) for _ in range(6)]
        return {"id": f"{split}{number}", "split": split} | {
            "transcript": [{"speaker": "A", "text": turn} for turn in turns],
            "queries": [
                {"query": turns[n][:8], "summary": turns[n], "spans": [[n, n]]} for n in (1, 4)
            ],
        }

    records = [meeting(n, split) for split in ("train", "val", "test") for n in range(3)]
    return write_manifest(folder / "corpus.jsonl", records)


def study(folder):
    texts = [learnable_text(30 if seed else 400, seed) for seed in range(4)]
    records = [
        {"id": str(n), "split": "test" if n else "train", "text": said}
        | {"asr": said.replace("alma", "ház")}
        for n, said in enumerate(texts)
    ]
    corpus = write_manifest(_made(folder) / "corpus.jsonl", records)
    cli("init", folder, "--recipe", "study", "--corpus", corpus, "--language", "hu")
    encoder = tiny_encoder(folder / "encoder")
    return {
        "punctuator": TRAINING | FEW | {"encoder": encoder},
        "similarity": {"encoder": encoder},
        "recognition": {"model": "openai/whisper-tiny"},
        "rouge": {"resamples": 100},
    }


def ranking(folder):
    random, topics = Random(0), ["tea", "rain", "paint", "music", "trains", "bread"]

    def record(number, split):
        said = [
            f"We talk about {a} and {b} today." for a in topics for b in random.sample(topics, 2)
        ]
        random.shuffle(said)
        return {"id": f"{split}{number}", "split": split, "transcript": " ".join(said)} | {
            "summary": random.choice(said)
        }

    records = [record(n, split) for split in ("train", "val", "test") for n in range(6)]
    corpus = write_manifest(_made(folder) / "corpus.jsonl", records)
    cli("init", folder, "--recipe", "ranking", "--corpus", corpus)
    return {}


def _made(folder):
    folder.mkdir(exist_ok=True)
    return folder


PROJECTS = {make.__name__: make for make in (audio, text, queries, study, ranking)}


def make_project(name, folder, **sections):
    edit_params(folder, **PROJECTS[name](folder) | sections)
    cli("render", cwd=folder)
    return folder
