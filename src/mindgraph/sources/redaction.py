"""Replaces secrets in text before it is stored.

A rule runs only on text that holds one of its cue words, which ordinary text seldom does. Every pattern
starts at a literal and is bounded or possessive, so the time is linear.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

REDACTED = "[redacted]"

_TOKEN = r"[A-Za-z0-9_-]"
_ALNUM = r"[A-Za-z0-9]"
# Cues in lower case, the start of a vendor's key, and its rest.
_VENDOR_KEYS = (
    ("sk-", "sk-", rf"{_TOKEN}{{20,}}+"),  # OpenAI, Anthropic and their imitators
    ("k_live_ k_test_", "[sr]k_(?:live|test)_", rf"{_ALNUM}{{16,}}+"),  # Stripe
    ("whsec_", "whsec_", r"[A-Za-z0-9+/=]{24,}+"),
    ("ghp_ gho_ ghu_ ghs_ ghr_", "gh[pousr]_", rf"{_ALNUM}{{20,}}+"),
    ("github_pat_", "github_pat_", rf"{_TOKEN}{{22,}}+"),
    ("glpat- glrt- gldt-", "gl(?:pat|rt|dt)-", rf"{_TOKEN}{{20,}}+"),
    ("akia asia", "A[KS]IA", r"[A-Z0-9]{16}(?![A-Za-z0-9])"),  # AWS
    ("aiza", "AIza", rf"{_TOKEN}{{30,}}+"),  # Google
    ("ya29. gocspx-", r"(?:ya29\.|GOCSPX-)", rf"{_TOKEN}{{20,}}+(?:\.{_TOKEN}++)*+"),
    ("xox xapp-", "(?:xox[abeprs]|xapp)-", r"[A-Za-z0-9-]{10,}+"),  # Slack
    ("hf_ gsk_ npm_ r8_ sbp_", "(?:hf|gsk|npm|r8|sbp)_", rf"{_ALNUM}{{30,}}+"),
    ("xai- pplx-", "(?:xai|pplx)-", rf"{_ALNUM}{{32,}}+"),
    ("pypi-age", "pypi-AgE", rf"{_TOKEN}{{30,}}+"),
    ("sg.", r"SG\.", rf"{_TOKEN}{{16,}}+\.{_TOKEN}{{16,}}+"),  # SendGrid
    ("shpat_ shpss_ _v1_ lin_api_ ntn_", "(?:shpat|shpss|do[opr]_v1|lin_api|ntn)_", rf"{_ALNUM}{{30,}}+"),
    ("dckr_pat_ sb_secret_ sntry tskey-", "(?:dckr_pat_|sb_secret_|sntry[su]_|tskey-)", rf"{_TOKEN}{{20,}}+"),
    ("hvs.", r"hvs\.", rf"{_TOKEN}{{24,}}+"),  # Vault
    ("age-secret-key-", "AGE-SECRET-KEY-1", r"[A-Z0-9]{50,}+"),
    ("eyj", "eyJ", rf"{_TOKEN}{{8,}}+\.{_TOKEN}{{8,}}+\.{_TOKEN}*+"),  # JSON web tokens
    (":aa", r"(?:bot)?\d{8,10}:AA", rf"{_TOKEN}{{30,}}+"),  # Telegram
)

_KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_PRIVATE_KEY = (
    rf"(?P<secret>-----BEGIN {_KEY_LABEL}(?:"
    rf"(?:[^-]++|-(?!----))*+-----END {_KEY_LABEL}"
    # With no end, it was cut short: take the lines that look like its body.
    r"|(?:(?:\s|\\[rn]|>)++(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*+))++))"
)
_NAME = (
    r"(?=[ACELMPRSTacelmprst][ACEINOPRUWaceinopruw])"  # most positions fail here, cheaply
    r"(?i:pass(?:word|wd|phrase)|(?<![a-z])(?<=_)(?:pass|pw)|pwd|secret(?:[_-]?key(?:_base)?)?|token|credentials?"
    r"|(?:api|access|private|account|encryption|signing|master|license|auth|role|app)[ _-]?key)"
)
_VALUE = (
    r"""(?:(?P<quote>\\?["'`])(?P<quoted>(?:(?!(?P=quote))[^\n]){1,4096}+)(?P=quote)"""
    r"""|(?P<secret>[^\s"'`]{1,4096}+))"""
)
_PLACEHOLDER = re.compile(
    r"\[redacted.*|\$\{.*|\$\(.*|\$[A-Z_]+|\$[a-z_]+|\{.*\}|\{\{.*|<.*|%[\w()]+%?|[*x.•…_-]+|.*\.\.\.|"
    r"(?i:your[ _-].*|none|null|nil|true|false|undefined|string|bytes|required|optional)"
)
_CODE = re.compile(
    r"[A-Za-z_][\w.]*+[(\[<].*|[A-Za-z_]++(?:[.?!]++[A-Za-z_]\w*+)++!?|[A-Z]++(?:_[A-Z0-9]++)++|[~.]{0,2}/[a-z./_-]*+"
)
_WORDS = re.compile(r"[^\W\d]++(?:[-'’/][^\W\d]++)*+[.!?:]*+")


def _always(_: re.Match[str], value: str) -> bool:
    return True


def _is_given(_: re.Match[str], value: str) -> bool:
    return not _PLACEHOLDER.fullmatch(value)


def _is_random(_: re.Match[str], value: str) -> bool:
    """Tells a key from a hyphenated name such as sk-learn-pipeline-example."""
    return not re.fullmatch(r"[a-z]{1,14}+(?:[-_](?:[a-z]{1,14}+|v?\d{1,4}+))*+", value)


def _is_credential(match: re.Match[str], value: str) -> bool:
    return _is_given(match, value) and not re.fullmatch(r"[A-Za-z][a-z-]*+|[A-Z_]++", value)


def _is_assigned_secret(match: re.Match[str], value: str) -> bool:
    """Tells `password=hunter2` from `password = form.password` and from "token: the unit of text"."""
    name = match["name"].lower()
    is_password = name.startswith(("pass", "pw"))
    quoted = match["quoted"] is not None
    if _PLACEHOLDER.fullmatch(value) or len(value) < (4 if is_password else 8):
        return False
    if name == "pwd" and re.match(r"[/~]|[A-Za-z]:\\", value):  # the working directory
        return False
    if quoted and " " in value:
        return name == "passphrase" or (is_password and not re.search("(?i)password", value))
    if quoted and is_password:
        return value.lower() != name
    if not quoted and _CODE.fullmatch(value):
        return False
    if _WORDS.fullmatch(value):
        is_setting = match["name"].isupper() and " =" not in match["sign"] and "_" not in value
        in_connection_string = is_password and match["sign"] == "="
        ends_line = match.string[match.end() : match.end() + 1] in "\r\n" and value == match["secret"]
        in_yaml = is_password and ends_line and match["sign"].startswith(":") and value.isalpha()
        is_long = len(value) >= 20 and value.isascii() and (quoted or value.isalpha())
        return is_setting or ((in_connection_string or in_yaml or is_long) and name not in value.lower())
    return True


def _is_told_secret(match: re.Match[str], value: str) -> bool:
    """In a sentence, only what could be no word counts."""
    if not _is_given(match, value) or _CODE.fullmatch(value) or value.lower() == "1password":
        return False
    if not match["name"].lower().startswith("pass"):
        return len(value) >= 16 and " " not in value and any(map(str.isdigit, value))
    if match["quoted"] is not None:
        return True
    is_measure = re.fullmatch(
        r"\d{1,3}\+?(?:-[a-z]+)+|(?i:sha|md|aes|base|argon|pbkdf|utf)-?\d+[\w-]*", value
    )
    return len(value) >= 6 and value.isascii() and bool(re.search(r"[\d@#$%^&+]", value)) and not is_measure


@dataclass(frozen=True, slots=True)
class _Rule:
    cues: tuple[str, ...]
    pattern: re.Pattern[str]
    confirms: Callable[[re.Match[str], str], bool]

    def apply(self, text: str) -> str:
        kept = []
        done = position = 0
        while match := self.pattern.search(text, position):
            group = "secret" if match["secret"] is not None else "quoted"
            start, end = match.span(group)
            if group == "secret" and "quoted" in match.re.groupindex:
                end = start + len(_bare_value(match[group]))
            if end > start and self.confirms(match, text[start:end]):
                kept += [text[done:start], REDACTED]
                done = position = end
            else:
                # What was passed over may hold another assignment, but is searched only so far back.
                position = max(match.start() + 1, start, match.end() - 100)
        return "".join([*kept, text[done:]])


def _bare_value(word: str) -> str:
    """Without the punctuation, or the next parameter, that follows it."""
    return re.split(r"[&;,](?=\w[\w ]{0,30}=)|\\n", word, maxsplit=1)[0].rstrip(".,;:)]}*\\")


def _rule(cues: str, pattern: str, confirms: Callable[[re.Match[str], str], bool] = _always) -> _Rule:
    return _Rule(tuple(cues.split()), re.compile(pattern), confirms)


_NAME_CUES = "pass pw secret token credential key"
_RULES = (
    _rule("-----begin", _PRIVATE_KEY),
    _rule("private-lines:", r"Private-Lines: \d++\s++(?P<secret>(?:[A-Za-z0-9+/=]{16,}+\s?\s?)++)"),  # PuTTY
    *(
        _rule(cues, rf"(?:(?<![A-Za-z0-9_-])|(?<=\\n))(?P<secret>{start}{rest})", _is_random)
        for cues, start, rest in _VENDOR_KEYS
    ),
    _rule(
        "://",
        r"://[^\s:/@]{0,200}+:(?!\d{1,5}/)(?P<secret>[^\s/]{1,300}|[^\s@]{1,100})@(?=[\w\[])",
        _is_given,
    ),
    _rule(
        "hooks", r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{20,}+)"
    ),
    _rule("sig= signature=", r"[?&](?:sig|(?:X-Amz-|X-Goog-)?Signature)=(?P<secret>[\w%+/=-]{20,}+)"),
    _rule("bearer", r"(?i:bearer) (?P<secret>[\w~+/=-]{16,}+(?:\.[\w~+/=-]++)*+)", _is_credential),
    _rule(
        "authorization",
        r"""(?i:authorization["']?[:=] ?["']?(?:basic|token|bearer)) (?P<secret>[\w+/=-]{8,}+)""",
        _is_credential,
    ),
    _rule(
        "curl", r"""(?<=\s)(?:-u|--user)[ =]["']?[^\s:"']{1,100}+:(?P<secret>[^\s"']{3,200}+)""", _is_given
    ),
    _rule("mysql", r"""mysql\w{0,8} [^\n]{0,120}?(?<= )-p["']?(?P<secret>[^\s"']{3,200}+)""", _is_given),
    _rule("identified", r"(?i:identified by) '(?P<secret>[^'\n]{1,200}+)'", _is_given),
    _rule("password", r"PASSWORD '(?P<secret>[^'\n]{1,200}+)'", _is_given),
    _rule(
        _NAME_CUES,
        rf"""(?P<name>{_NAME})(?:\\?["']\]?|\*\*)?"""
        r"(?P<sign>[ \t]{0,40}+(?::=|=>|=(?!=)|:(?!:))(?:\*\*)?[ \t]{0,40}+)" + _VALUE,
        _is_assigned_secret,
    ),
    _rule("--", rf"--(?=[a-z])[a-z-]{{0,20}}?(?P<name>{_NAME})(?P<sign> )(?!-){_VALUE}", _is_assigned_secret),
    _rule(
        _NAME_CUES,
        rf"(?P<name>{_NAME})(?: (?:for|to|of|on)(?: [^\s]{{1,40}}+){{1,4}}?)?"
        rf" (?:is|was|to)(?: now)?:? {_VALUE}",
        _is_told_secret,
    ),
)
_MOST_ROUNDS = 8


def redact(text: str) -> str:
    """The text with keys, tokens and passwords replaced. Redacting it again changes nothing."""
    for _ in range(_MOST_ROUNDS):  # one replacement can uncover another secret that touched it
        before = text
        lowered = text.lower()
        for rule in _RULES:
            if any(cue in lowered for cue in rule.cues):
                text = rule.apply(text)
        if text == before:
            break
    return text
