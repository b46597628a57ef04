import pytest

from mindgraph.language.english import is_english


@pytest.mark.parametrize(
    "text",
    [
        "I am using Postgres for my project",
        "prod db: pg16, pgbouncer, no jsonb",
        "k8s ingress nginx, certmanager via helm",
        "gotta rotate creds b4 friday lol",
        "Tape-out wk 38.",
        "SQLite",
        "My colleague Jörg Müller lives in São Paulo",
        "we ship the café menu in la carte style",
        "set λ to 0.3 and μ to 2",
        "My name is written 田中 and I live in a small town near Osaka",
        "MIT licence, DE and ES locales only",
        "",
    ],
)
def test_english_however_terse(text):
    assert is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "Ich wohne jetzt in Hamburg.",
        "Wir nutzen Postgres für das Projekt",
        "J'ai migré le projet vers SQLite",
        "Mon frère habite à Lyon",
        "Ahora vivo en Sevilla",
        "Usamos Docker para todo",
        "Moro em Lisboa com a minha irmã",
        "Abito a Torino da tre anni",
        "Ik werk sinds maart bij een bank",
        "Jag bor i Malmö",
        "Mieszkam w Krakowie od roku",
        "Artık İzmir'de yaşıyorum",
        "Saya tinggal di Bandung",
        "Muutin viime vuonna Tampereelle vaimoni kanssa",
        "Tôi đang sống ở Hà Nội",
        "main ab Pune mein rehta hoon",
        "Я перешёл на SQLite",
        "数据库改用 PostgreSQL 了",
        "東京に住んでいます",
        "أعيش في القاهرة",
    ],
)
def test_other_languages(text):
    assert not is_english(text)
