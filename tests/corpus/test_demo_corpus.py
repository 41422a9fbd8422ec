from collections import Counter
from random import Random

from rbass.corpus.demo.scripts import FACTS, write_script
from rbass.corpus.demo.voicing import generate


def test_all_facts_are_said_in_two_blocks_that_can_be_anywhere():
    choices = {word for words in FACTS.values() for word in words.split()}
    places = Counter()
    for seed in range(300):
        sentences, summary = write_script(Random(seed))
        facts = choices & set(summary.split())
        telling = [i for i, text in enumerate(sentences) if len(facts & set(text.split())) == 3]
        assert len(facts) == 6
        assert len(telling) == 2
        places.update(telling)
    assert set(places) == set(range(12))
    assert places[0] < 100


def test_the_audio_depends_on_the_seed_and_the_split_alone(tmp_path):
    def audio(name, split, seed):
        (tmp_path / name).mkdir()
        recordings = generate(tmp_path / name, split, 3, seed)
        return {(tmp_path / name / each.audio).read_bytes() for each in recordings}

    first = audio("a", "train", 0)
    assert len(first) == 3
    assert first == audio("b", "train", 0)
    assert not first & (audio("c", "train", 1) | audio("d", "test", 0))
