import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("We met at the Café Zürich", "cafe zurich"),
        ("We met at the cafe", "CAFÉ"),
        ("Die Straße in Łódź", "strasse lodz"),
        ("Переезд в Москву", "москву"),
        ("我们的数据库迁移到了云端", "数据库"),
        ("我的猫叫小白", "猫"),
        ("新しいデータベースを使う", "データベース"),
        ("서울에서 살아요", "서울"),
        ("मुझे हिन्दी पसंद है", "हिन्दी"),
        ("我们用Postgres存数据", "postgres"),
        ("I bought two kayaks", "buying a kayak"),
        ("The bug is in src/billing/invoice.py:42", "invoice.py"),
        ("See C:\\work\\notes.txt", "c:/work/notes.txt"),
        ("Call fetchUserProfile() first", "user profile"),
        ("Marta's laptop", "marta"),
    ],
)
def test_spellings_meet(keywords, text, asked):
    keywords.remember("wanted", text)
    keywords.remember("other", "Nothing of the kind 天气很好")
    assert keywords.find(asked) == ["wanted"]


@pytest.mark.parametrize(
    ("wanted", "near", "asked"),
    [
        ("The upload died with ERR_4012", "The upload fails with ERR_4021", "upload fails with ERR_4012"),
        ("Pinned to 3.11.4", "Pinned to version 3.4.11", "version 3.11.4"),
        ("Edited api/user/view.py", "Edited user/api/view.py", "user view in api/user/view.py"),
        ("Learning C++", "Learning C#", "c++"),
    ],
)
def test_identifiers_match_as_written(library, wanted, near, asked):
    library.remember("wanted", wanted)
    library.remember("near", near, day=1)
    assert library.find(asked)[0] == "wanted"


def test_a_code_never_seen_finds_nothing(library):
    library.remember("near", "The upload fails with ERR_4021")
    assert library.find("ERR_4012") == []


def test_the_title_finds_the_conversation(keywords):
    keywords.chat("trip", "Where should we stay?", title="Lofoten planning")
    assert keywords.find("lofoten") == ["trip0"]


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.text(st.characters(), max_size=40) | st.sampled_from(['" OR (', "a AND NOT b", "\ud83d", "\0"]))
def test_any_text_can_be_stored_and_asked(library, text):
    library.remember("only", f"{text} zeppelin")
    assert library.find(f"{text} zeppelin", rerank=False) == ["only"]
