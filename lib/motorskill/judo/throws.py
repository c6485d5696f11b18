"""The 68 Kodokan throws and their four groups, however they are spelt."""

import re
from typing import NamedTuple

from motorskill.errors import InputError, did_you_mean
from motorskill.judo.postures import letters

# Each throw is followed by its name in Japanese.
_THROWS = {
    "hand": """
        seoi-nage 背負投  ippon-seoi-nage 一本背負投  seoi-otoshi 背負落  tai-otoshi 体落
        kata-guruma 肩車  sukui-nage 掬投  obi-otoshi 帯落  uki-otoshi 浮落  sumi-otoshi 隅落
        yama-arashi 山嵐  obi-tori-gaeshi 帯取返  morote-gari 双手刈  kuchiki-taoshi 朽木倒
        kibisu-gaeshi 踵返  uchi-mata-sukashi 内股すかし  ko-uchi-gaeshi 小内返""",
    "hip": """
        uki-goshi 浮腰  o-goshi 大腰  koshi-guruma 腰車  tsurikomi-goshi 釣込腰
        sode-tsurikomi-goshi 袖釣込腰  harai-goshi 払腰  tsuri-goshi 釣腰  hane-goshi 跳腰
        utsuri-goshi 移腰  ushiro-goshi 後腰""",
    "foot": """
        de-ashi-harai 出足払  hiza-guruma 膝車  sasae-tsurikomi-ashi 支釣込足  o-soto-gari 大外刈
        o-uchi-gari 大内刈  ko-soto-gari 小外刈  ko-uchi-gari 小内刈  okuri-ashi-harai 送足払
        uchi-mata 内股  ko-soto-gake 小外掛  ashi-guruma 足車  harai-tsurikomi-ashi 払釣込足
        o-guruma 大車  o-soto-guruma 大外車  o-soto-otoshi 大外落  tsubame-gaeshi 燕返
        o-soto-gaeshi 大外返  o-uchi-gaeshi 大内返  hane-goshi-gaeshi 跳腰返
        harai-goshi-gaeshi 払腰返  uchi-mata-gaeshi 内股返""",
    "sacrifice": """
        tomoe-nage 巴投  sumi-gaeshi 隅返  hikikomi-gaeshi 引込返  tawara-gaeshi 俵返  ura-nage 裏投
        yoko-otoshi 横落  tani-otoshi 谷落  hane-makikomi 跳巻込  soto-makikomi 外巻込
        uchi-makikomi 内巻込  uki-waza 浮技  yoko-wakare 横分  yoko-guruma 横車  yoko-gake 横掛
        daki-wakare 抱分  o-soto-makikomi 大外巻込  uchi-mata-makikomi 内股巻込
        harai-makikomi 払巻込  ko-uchi-makikomi 小内巻込  kani-basami 蟹挟  kawazu-gake 河津掛""",
}
_GROUP_NAMES = {
    "hand": ("te-waza", "手技"),
    "hip": ("koshi-waza", "腰技"),
    "foot": ("leg", "ashi-waza", "足技"),
    "sacrifice": ("sutemi-waza", "ma-sutemi-waza", "yoko-sutemi-waza", "捨身技", "真捨身技", "横捨身技"),
}
# Names in everyday use for a form of a listed throw.
_OTHER_NAMES = {
    "seoi-nage": ("morote-seoi-nage", "eri-seoi-nage", "drop-seoi-nage", "双手背負投"),
    "ippon-seoi-nage": ("ippon-seoi", "一本背負"),
    "sukui-nage": ("te-guruma", "手車", "すくい投"),
    "uchi-mata-sukashi": ("内股透",),
    "morote-gari": ("諸手刈",),
    "tomoe-nage": ("yoko-tomoe-nage", "横巴投"),
}
# What differs between romanizations of one name, and the spelling to which each is brought.
_ROMAJI = (
    (r"(technique|throw)s?$", ""),
    (r"o[ouh]+", "o"),  # Long o, as in oo-, ou- and oh-soto-gari; ō has lost its macron by now.
    (r"(?<=[stc])h(?=i)|(?<=t)s(?=u)", ""),  # Hepburn's shi, chi and tsu are also si, ti and tu.
    (r"[dz]u", "tu"),
    (r"c", "t"),
    (r"g", "k"),  # A consonant may be voiced inside a compound: koshi and goshi, harai and barai.
    (r"b", "h"),
    (r"ye", "e"),
)

GROUPS = tuple(_THROWS)
_JAPANESE = {
    (group, name): japanese
    for group, text in _THROWS.items()
    for name, japanese in re.findall(r"(\S+) (\S+)", text)
}
#: The group of each throw.
TECHNIQUES = {name: group for group, name in _JAPANESE}
#: Throws that answer an attack. The paper leaves counters out.
COUNTERS = frozenset(
    {"uchi-mata-sukashi", "ko-uchi-gaeshi", "utsuri-goshi", "ushiro-goshi"}
    | {name for name, group in TECHNIQUES.items() if group == "foot" and name.endswith("gaeshi")}
)


class Throw(NamedTuple):
    """A throw's group, and its name unless only the group was given."""

    group: str
    technique: str | None


def _sound(text: str) -> str:
    """What all spellings of one name share. Kana after kanji are optional: 背負い投げ is 背負投."""
    text = letters(text)
    if not text.isascii():
        return re.sub("(?<=[一-龥])(?!すかし)[ぁ-ゖ]+", "", text).replace("吊", "釣")
    for pattern, replacement in _ROMAJI:
        text = re.sub(pattern, replacement, text)
    return text


_BY_SOUND = {
    _sound(spelling): Throw(group, None)
    for group, others in _GROUP_NAMES.items()
    for spelling in (group, *others)
} | {
    _sound(spelling): Throw(group, name)
    for (group, name), japanese in _JAPANESE.items()
    for spelling in (name, japanese, *_OTHER_NAMES.get(name, ()))
}


def read_throw(text: str) -> Throw:
    """The throw that `text` names: `Seoi-nage`, `seoi nage`, `背負投`, `te-waza` or `hand`."""
    if (throw := _BY_SOUND.get(_sound(text))) is None:
        known = [*GROUPS, *TECHNIQUES, *_JAPANESE.values()]
        hint = did_you_mean(text, known)
        raise InputError("throw", f'"{text}" is not a throw or a group of throws. {hint}')
    return throw
