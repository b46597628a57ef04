import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindgraph.model.errors import RecoveryKeyError
from mindgraph.vault.recovery import from_recovery_key, to_recovery_key

quick = settings(derandomize=True, max_examples=30, deadline=None, database=None)
SECRETS = st.binary(min_size=32, max_size=32)


def test_a_key_that_was_written_down_is_read_for_good():
    key = "000G-40R4-0M30-E209-185G-R38E-1W81-24GK-2GAH-C5RR-34D1-P70X-3RFQ-7Y1T"
    assert to_recovery_key(bytes(range(32))) == key
    assert from_recovery_key(key) == bytes(range(32))


@quick
@given(SECRETS, st.sampled_from(["", " ", "\n", " – ", "\u00a0", ". "]))
def test_case_spacing_and_lookalikes_are_forgiven(secret, gap):
    key = to_recovery_key(secret)
    by_hand = key.replace("-", gap).lower().translate(str.maketrans("01v", "olu"))
    for text in (by_hand, f'{{"recovery_key": "{key}"}}', f"\ufeffMy key:\r\n{key}\r\n"):
        assert from_recovery_key(text) == secret


@quick
@given(SECRETS, st.integers(0, 55))
def test_one_wrong_symbol_is_traced_to_its_group(secret, place):
    symbols = list(to_recovery_key(secret).replace("-", ""))
    symbols[place] = "7" if symbols[place] != "7" else "Ж"
    with pytest.raises(RecoveryKeyError, match=f"group {place // 4 + 1} of"):
        from_recovery_key("".join(symbols))


@quick
@given(st.text())
def test_other_text_is_refused(text):
    with pytest.raises(RecoveryKeyError):
        from_recovery_key(text)


def test_a_missing_group_and_swapped_groups_are_refused_without_being_repeated():
    groups = to_recovery_key(bytes(range(32))).split("-")
    for wrong, message in [(groups[1:], "has 52"), (groups[::-1], "group by group")]:
        with pytest.raises(RecoveryKeyError, match=message) as caught:
            from_recovery_key("-".join(wrong))
        assert not any(group in str(caught.value) for group in groups)
