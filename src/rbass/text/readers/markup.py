"""Takes out of a line what was not said: tags, terminal codes and notes on sounds."""

import html
from html.entities import html5

import regex

# A terminal's control sequences and strings, then single control and direction characters.
_CONTROL = regex.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]"
    r"|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200e\u200f\u202a-\u202e\ufeff]"
)
_TAG = regex.compile(
    r"<(?P<closes>/)?(?P<name>[A-Za-z][\w-]*+)(?P<rest>(?:[.\s][^<>]{0,200}?)?)(?P<empty>/)?>"
)
_STYLES = frozenset(("b", "i", "u", "s", "c", "em", "strong", "font", "span", "ruby", "br"))
_ATTRIBUTES = regex.compile(r"(?:\.[\w.-]+)?(?:\s+[\w:-]+\s*=.*)?\s*")
_READING = regex.compile(r"<rt>[^<>]*(?:</rt>)?")
_ENTITY = regex.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|(\w{1,32}));")

_BRACKET = regex.compile(r"(?<![\p{L}\p{N}\])])(?:\[([^\[\]]{1,60})\]|\(([^()]{1,60})\))|[♪♫]")
_SOUND = regex.compile(
    r"(?i)applau\w+|laugh\w*|chuckl\w+|giggl\w+|cheer(s|ing)|clap(s|ping)|cough\w*|sigh(s|ing)?"
    r"|gasp\w*|groan\w*|grunt\w*|sneez\w+|sniff\w*|sob(s|bing)|cries|crying|scream(s|ing)|yawns"
    r"|whisper(s|ing)|murmur(s|ing)|mumbl\w+|chatter\w*|(in|ex)hales|throat|inaudible|indistinct\w*"
    r"|unintelligible|indiscernible|crosstalk|beep\w*|ringing|rings|knock(s|ing)|slams|bark(s|ing)"
    r"|buzz(es|ing)|footsteps|gunshots?|blank_audio|silence|pause|noise|static|music|singing"
    r"|musi(k|que|ca)|música|muziek|muzyka|zene|музыка|音楽|音乐|음악|aplausos|taps|beifall"
    r"|аплодисменты|拍手|掌声|박수|rires?|risas|risos|risate|lachen|gelächter|nevetés|смех|笑声?"
)
# These are also ordinary nouns, which a sentence may put in parentheses.
_NOUNS = frozenset(("silence", "pause", "noise", "static", "music", "singing", "rings", "throat"))
_CLAUSE = frozenset(("no", "not", "never", "is", "was", "are", "without", "or", "if", "except"))
_MOST_SOUND_WORDS = 4


def without_controls(text: str) -> str:
    return text if text.isprintable() else _CONTROL.sub("", text)


def without_tags(text: str) -> str:
    """`List<String>` and `x<y and y>z` stay: a tag styles text, or is closed."""
    if "<" not in text:
        return text
    text = _READING.sub("", text)
    tags = list(_TAG.finditer(text))
    closed = {tag["name"].lower() for tag in tags if tag["closes"]}
    opened = {tag["name"].lower() for tag in tags if not tag["closes"]}

    def replacement(tag: regex.Match) -> str:
        name = tag["name"].lower()
        if name == "br":
            return "\n"
        styles = name in _STYLES and _ATTRIBUTES.fullmatch(tag["rest"])
        if tag["closes"]:
            return "" if styles or name in opened or name in ("v", "lang") else tag[0]
        attached = text[tag.start() - 1 : tag.start()].isalnum()
        return "" if name in closed or tag["empty"] or (styles and not attached) else tag[0]

    return _TAG.sub(replacement, text)


def unescaped(text: str) -> str:
    """Only whole entities: HTML would also turn `&copy=1` into `©=1`."""

    def character(entity: regex.Match) -> str:
        return entity[0] if entity[1] and f"{entity[1]};" not in html5 else html.unescape(entity[0])

    return _ENTITY.sub(character, text) if "&" in text else text


def without_sounds(text: str) -> str:
    """`[MUSIC]` and `(laughs)` go. `[not]` and `(NASA)` stay."""

    def replacement(bracket: regex.Match) -> str:
        said = regex.findall(r"\w+", bracket[1] or bracket[2] or "")
        sounds = set(filter(_SOUND.fullmatch, said))
        before = text[max(bracket.start() - 2, 0) : bracket.start()].rstrip()
        aside = bracket[2] and sounds <= _NOUNS and before[-1:].isalnum()
        phrase = len(said) > _MOST_SOUND_WORDS - (sounds <= _NOUNS) or _CLAUSE & set(
            map(str.lower, said)
        )
        return bracket[0] if len(bracket[0]) > 1 and (aside or phrase or not sounds) else "\0"

    marked = _BRACKET.sub(replacement, text)
    if "\0" not in marked:
        return text
    # A mark that followed the bracket belongs to the word before it.
    return regex.sub(r" *\0(?=[.,?!;:](?:\s|$))", "", marked).replace("\0", " ").strip(" ")
