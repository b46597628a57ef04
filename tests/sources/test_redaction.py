import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindgraph.sources.redaction import REDACTED, redact

# Invented, and put together here so that secret scanners pass over this file.
TAIL = "Zq7Lm2Xv9Rt4Kp8Wn3Yb6Hd1Fs5Gc0JaUe7T"
PEM = "-----{} OPENSSH PRIVATE KEY-----"
SECRETS = [
    *(
        ("use {} here", start + TAIL)
        for start in ("sk-ant-api03-", "sk-proj-", "ghp_", "hf_", "AIza", "xoxb-", "sk_live_")
    ),
    ("密钥是{}。", "sk-" + TAIL),
    ("id {}.", "AKIA" + TAIL[:16].upper()),
    ("cookie {};", f"eyJ{TAIL}.eyJ{TAIL}.{TAIL}"),
    ("key:\n{}\nthanks", f"{PEM.format('BEGIN')}\n{TAIL}\n{TAIL}==\n{PEM.format('END')}"),
    ("{}\nand so on", f"{PEM.format('BEGIN')}\n{TAIL}"),
    ("postgres://ana:{}@db.example.org:5432/shop", "p@ss:w0rd"),
    ("redis://:{}@localhost", "hunter"),
    ("https://example.org/?api_key={}&page=2", TAIL),
    ("export DB_PASSWORD={}", "swordfish"),
    ("AWS_SECRET_ACCESS_KEY = {}", f"{TAIL}/+ab"),
    ('{{"password": "{}", "user": "ana"}}', "correct horse"),
    ('{{\\"clientSecret\\":\\"{}\\"}}', TAIL),
    ("password: {}", "hunter2!"),
    ("db:\n  password: {}\n  port: 1", "swordfish"),
    ("Server=db;Password={};Pooling=true", "Swordfish"),
    ("Authorization: Bearer {}", TAIL),
    ("Authorization: Basic {}", "YW5hOmh1bnRlcjI="),
    ("curl -u ana:{} example.org", "hunter2"),
    ("mysql -u root -p{} shop", "hunter2"),
    ("deploy --token {} --fast", TAIL),
    ("My password for the router is {}.", "Tr0ub4dor&3"),
    ("the API key is {}", TAIL),
]
HARMLESS = [
    "Fixed in 3f2a9c1d5e7b4a6f8c0d2e4f6a8b0c1d3e5f7a9b, see 123e4567-e89b-12d3-a456-426614174000.",
    "The password is stored in the vault, and the token is refreshed every 15 minutes.",
    "Password: required. Token: something that a model reads. The secret: patience.",
    "password = request.form['password']; token = get_token(); api_key=settings.OPENAI_KEY",
    "def login(user, password: str, token: Optional[str] = None): connect(password=password)",
    "API_KEY=${API_KEY} TOKEN=<your token> PASSWORD=******** max_tokens=4096 PWD=/home/ana",
    "Use sk-learn-pipeline-with-grid-search for the risk-assessment-of-2026-quarter-one task.",
    "https://example.org:8080/ana@home and git@example.org:ana/shop.git and ssh://git@host:22/x",
    "The password is 12-characters long, and the bearer authentication-scheme is standard.",
    "I moved the password to 1Password. The primary key: customer_id.",
    '{"password": "Enter your password", "token_type": "bearer"}',
]


@pytest.mark.parametrize(("template", "secret"), SECRETS)
def test_only_the_secret_goes(template, secret):
    assert redact(template.format(secret)) == template.format(REDACTED)


@pytest.mark.parametrize("text", HARMLESS)
def test_ordinary_text_stays(text):
    assert redact(text) == text


PIECES = [template.format(secret) for template, secret in SECRETS]
PIECES += [*" \n\"'=:@]&", "password", "token=", "://", " is ", REDACTED, TAIL]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_redacting_twice_changes_nothing(text):
    assert redact(redact(text)) == redact(text)
