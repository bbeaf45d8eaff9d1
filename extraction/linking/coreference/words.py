"""What English words say about the things that they refer to."""

from typing import NamedTuple

from extraction.linking.names import FEMALE_TITLES, MALE_TITLES, TITLES, listed


class Sense(NamedTuple):
    """Each part is empty where it is not known."""

    kind: str = ""  # PER, ORG, LOC, or "thing"
    gender: str = ""
    number: str = ""


# By word: the form that it is resolved as, and its sense.
PRONOUNS = {
    word: (form, sense)
    for form, words, sense in (
        ("he", "he him his himself", Sense("PER", "male", "one")),
        ("he", "she her hers herself", Sense("PER", "female", "one")),
        ("it", "it its itself", Sense(number="one")),
        ("they", "they them their theirs themselves", Sense(number="many")),
        ("I", "i me my mine myself", Sense("PER", number="one")),
        ("we", "we us our ours ourselves", Sense("PER", number="many")),
        ("you", "you your yours yourself yourselves thou thee thy thine ye", Sense("PER")),
        ("there", "here there", Sense("LOC")),
    )
    for word in words.split()
}
POSSESSIVES = listed("his her its their my our your thy")
SUBJECTS = listed("he she they i we thou")
DEFINITE = listed("the this that these those")
INDEFINITE = listed("a an another any some no every each one")
PREPOSITIONS = listed(
    "of in on at to for from with by about into upon over under near between among through against without "
    "towards toward like than behind before after across around beside within"
)
RELATIVES = listed("who whom whose which that where")
CLAUSE_OPENERS = listed("and but that when while as if because though although since until so then yet where whether")
AUXILIARIES = listed("is was are were has had have will would can could may might must shall should did does do")
SPEECH_VERBS = listed(
    "said says say asked asks replied answered cried added adds told tells exclaimed continued whispered remarked "
    "returned observed murmured muttered demanded explained repeated shouted declared inquired suggested began wrote "
    "announced reported noted stated called responded retorted protested"
)

FIRMS = listed(
    "company firm corporation business maker manufacturer producer retailer insurer carrier conglomerate airline "
    "publisher supplier lender startup utility bank group automaker operator"
)
INSTITUTIONS = listed(
    "agency association army band board church club college commission committee council court department federation "
    "foundation fund government hospital institute league ministry museum navy newspaper organisation organization "
    "parliament party school senate society team treasury union university exchange administration authority"
)
_PLACES = listed(
    "city town village country nation state province region county district island capital river lake mountain "
    "valley sea bay street road park place area house home room building land world garden forest kingdom republic"
)
_MEN = MALE_TITLES | listed(
    "man boy gentleman husband son brother nephew grandfather grandson lad fellow papa dad widower spokesman "
    "businessman congressman actor waiter emperor priest monk squire parson earl guy"
)
_WOMEN = FEMALE_TITLES | listed(
    "woman girl wife mother daughter sister niece grandmother granddaughter mamma mama mom widow maid mistress bride "
    "spokeswoman chairwoman businesswoman actress waitress empress nun hostess"
)
_PEOPLE = TITLES | listed(
    "person child baby friend cousin parent stranger companion neighbour neighbor servant guest visitor youth "
    "official officer executive director manager founder leader head chief minister secretary analyst economist "
    "lawyer author writer poet artist singer musician composer painter player coach teacher student scientist "
    "engineer politician journalist editor driver patient nurse soldier farmer dealer trader spokesperson mayor "
    "ambassador chancellor premier ceo owner reader researcher investor"
)
NOUNS = {
    word: Sense(kind, gender, "one")
    for kind, gender, words in (
        ("ORG", "", FIRMS | INSTITUTIONS),
        ("LOC", "", _PLACES),
        ("PER", "", _PEOPLE),
        ("PER", "male", _MEN),
        ("PER", "female", _WOMEN),
    )
    for word in words
}
_PLURALS = listed("men women children people gentlemen folk police others both")

GIVEN_NAMES = dict.fromkeys(
    listed(
        "adam ahmed alan albert alexander alfred ali andrew anthony antonio arthur ben benjamin bill bob brian carl "
        "carlos charles christopher daniel david donald edward eric francis frank fred frederick gary george hans "
        "harry henry hugh ivan jack jacob james jim joe john jonathan jose joseph joshua juan karl kenneth kevin louis "
        "luca luis mark martin matthew michael mohammed nicholas oliver patrick paul peter philip pierre ralph richard "
        "robert roger ronald sam samuel simon stephen steve steven thomas tim tom walter william"
    ),
    "male",
) | dict.fromkeys(
    listed(
        "abigail agnes alice amy ann anna anne barbara beatrice betty carol caroline catherine charlotte claire "
        "deborah diana dorothy edith eleanor elizabeth ellen emily emma esther eve florence frances grace hannah "
        "harriet helen isabel jane janet jennifer jessica joan judith julia julie karen kate katherine laura linda "
        "lisa louise lucy margaret maria marie martha mary michelle nancy patricia rachel rebecca rose ruth sarah "
        "sophie susan"
    ),
    "female",
)

# What a place's official name puts before its usual one.
POLITIES = listed("city town province kingdom republic state commonwealth people s federal free of")


def sense_of(noun: str) -> Sense:
    if noun in NOUNS:
        return NOUNS[noun]
    if noun in _PLURALS:
        return Sense("PER", number="many")
    if noun.endswith("s") and not noun.endswith(("ss", "us", "is")):
        singular = NOUNS.get(noun[:-1]) or NOUNS.get(noun[:-3] + "y")
        return Sense(singular.kind if singular else "", number="many")
    return Sense(number="one")
