"""What the demo's speakers say: six facts in two sentences, anywhere among chatter."""

from random import Random

FACTS = {
    "action": "paint repair polish clean build measure decorate restore assemble varnish",
    "material": "wooden metal plastic bamboo copper marble leather wicker granite ceramic",
    "thing": "fence table chair ladder cabinet bench mirror lantern mailbox bookshelf",
    "tool": "brush hammer sponge drill chisel wrench roller scraper clamp screwdriver",
    "supply": "glue wax vinegar plaster sandpaper resin soap putty chalk turpentine",
    "place": "garage kitchen garden basement workshop attic barn driveway cellar backyard",
}
SUMMARY = "learn to {action} a {material} {thing} in the {place} using a {tool} and {supply}"
_GOALS = (
    "we will {action} a {material} {thing}",
    "let us {action} this {material} {thing}",
    "now {action} your {material} {thing}",
)
_MEANS = (
    "use a {tool} and {supply} in the {place}",
    "in the {place} use {supply} and a {tool}",
    "take a {tool} and {supply} to the {place}",
)
# A few share a word with summaries, which misleads lexical labels as real chatter does.
_CHATTER = (
    "hello and welcome back everyone",
    "thanks so much for watching",
    "please subscribe to my channel",
    "it has been raining all week",
    "my dog is asleep over there",
    "sorry about the noise outside",
    "i had a lovely weekend",
    "leave a comment down below",
    "my sister called this morning",
    "i really need more coffee",
    "the traffic was terrible today",
    "we just got back from holiday",
    "that reminds me of a funny story",
    "i hope you are all doing well",
    "hang on my phone is ringing",
    "the neighbours are having a party",
    "where was i again",
    "it is getting late already",
    "did you see the game last night",
    "my voice is a little tired",
    "i am using a new microphone",
    "my son wants to learn french",
    "the cat is hiding in the garden",
    "dinner is already on the table",
)
_BLOCKS = (8, 12)
SECONDS = 3
"""For each sentence."""


def recording_of(split: str, number: int, seed: int) -> tuple[str, Random]:
    """Its id, and what all of it is drawn from."""
    name = f"{split}-{number:05}"
    return name, Random(f"{seed} {name}")


def write_script(random: Random) -> tuple[list[str], str]:
    """One sentence for each block, and the summary."""
    facts = {name: random.choice(choices.split()) for name, choices in FACTS.items()}
    sentences = random.sample(_CHATTER, random.randint(*_BLOCKS) - 2)
    sentences += [random.choice(forms).format(**facts) for forms in (_GOALS, _MEANS)]
    random.shuffle(sentences)
    return sentences, SUMMARY.format(**facts)
