import re

_SPACED_LETTER = r"[^\W\u0e00-\u0eff\u3040-\u9fff]"  # Thai, Lao, Japanese and Chinese put no spaces around a name


def pattern_of(phrase: str) -> re.Pattern[str]:
    """Finds it as whole words, in any letter case and however it is spaced."""
    words = r"\s+".join(map(re.escape, phrase.split()))
    before = f"(?<!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, phrase.strip()) else ""
    after = f"(?!{_SPACED_LETTER}|[\u0300-\u036f])" if re.search(f"{_SPACED_LETTER}$", phrase.strip()) else ""
    return re.compile(before + words + after, re.IGNORECASE)


def context_of(text: str, start: int, end: int, reach: int = 80) -> tuple[str, str, str]:
    """What comes before a stretch, the stretch, and what follows, cut at a space where there is one."""
    before, after = text[max(start - reach, 0) : start], text[end : end + reach]
    if start > reach:
        before = "…" + re.sub(r"^\S{0,20}\s", " ", before)
    if end + reach < len(text):
        after = re.sub(r"\s\S{0,20}$", " ", after) + "…"
    return before, text[start:end], after
