"""The stages of the study of recognition and punctuation errors."""

from rbass.study.params import StudyParams
from rbass.workflow.stage import Stage, same


def study_stages(params: StudyParams) -> list[Stage]:
    """The stages that these parameters call for, each after those that it needs."""

    def stage(name: str, inputs: tuple[str, ...], *keys: str) -> Stage:
        return Stage(name, f"study.{name}", same(*inputs), keys)

    training = [
        stage("training_text", (), "corpus", "text", "seed"),
        stage("punctuator", ("training_text",), "punctuator", "language", "seed", "precision"),
    ]
    punctuator = () if params.punctuation.bundle else ("punctuator",)
    return [
        stage("corpus", (), "corpus", "documents.limit", "recognition", "language"),
        stage("transcripts", ("corpus",), "documents.sentences", "language"),
        *(training if punctuator else []),
        stage("punctuate", ("transcripts", *punctuator), "punctuation", "precision"),
        stage("similarity", ("transcripts",), "similarity", "language", "precision"),
        stage("summaries", ("punctuate",), "summaries", "language", "precision"),
        stage("rouge", ("summaries",), "rouge", "language", "seed"),
        stage("report", ("transcripts", "punctuate", "similarity", "rouge"), "language"),
    ]
