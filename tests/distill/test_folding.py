from datetime import UTC, datetime, timedelta
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from mindgraph.distill.folding import fold
from mindgraph.language.judge import SURE_REPLACES
from mindgraph.model.decisions import Action, Decision
from mindgraph.model.memories import Ending, Kind, Origin, Relation, Standing, Statement, Verdict

START = datetime(2026, 1, 1, tzinfo=UTC)
_numbers = count()


def day(n):
    return START + timedelta(days=n)


def said(key, on, scope=None, *, lapses=None, withdrawn=None):
    statement = Statement(key, key, Kind.FACT, 0.5, day(on), Origin.PERSON, lapses_at=lapses and day(lapses))
    return Standing(statement, scope, scope, withdrawn and day(withdrawn))


def replaces(old, new, confidence=1.0):
    return Verdict(old, new, Relation.REPLACES, confidence)


def same(old, new):
    return Verdict(old, new, Relation.SAME, 1.0)


def doubts(old, new):
    return Verdict(old, new, Relation.CONTRADICTS, 0.6)


def decided(action, target, other=None, value=None, on=400):
    key = f"d{next(_numbers):06}"
    return Decision(key, key, day(on), action, target, other, value)


def folded(standings, verdicts=(), decisions=()):
    result = fold({s.statement.id: s for s in standings}, verdicts, decisions)
    return {memory.id: memory for memory in result.memories}, [(d.earlier, d.later) for d in result.disputes]


def current(memories):
    return sorted(key for key, memory in memories.items() if not memory.valid_to)


def test_a_chain_closes_each_window_when_the_next_opens():
    memories, _ = folded(
        [said("a", 0), said("b", 10), said("c", 20)],
        [replaces("a", "b"), replaces("b", "c"), replaces("a", "c")],
    )
    assert [(m.valid_to, m.superseded_by) for m in memories.values()] == [
        (day(10), "b"),
        (day(20), "c"),
        (None, None),
    ]


def test_a_restatement_strengthens_and_is_replaced_with_its_memory():
    standings = [said("a", 0), said("again", 5), said("b", 10)]
    memories, _ = folded(standings, [same("a", "again"), replaces("again", "b")])
    assert (memories["a"].mentions, memories["a"].last_said, memories["a"].valid_to) == (2, day(5), day(10))


def test_a_return_to_an_earlier_state_is_a_new_memory():
    standings = [said("postgres", 0), said("sqlite", 150), said("postgres again", 240)]
    verdicts = [
        replaces("postgres", "sqlite"),
        same("postgres", "postgres again"),
        doubts("sqlite", "postgres again"),
    ]
    memories, disputes = folded(standings, verdicts)
    assert (current(memories), disputes) == (["postgres again"], [])


def test_repeating_a_replaced_fact_only_disputes_a_successor_that_barely_replaced_it():
    standings = [said("a", 0), said("b", 10), said("a2", 20)]
    assert current(folded(standings, [replaces("a", "b"), same("a", "a2")])[0]) == ["a2"]
    memories, disputes = folded(standings, [replaces("a", "b", SURE_REPLACES), same("a", "a2")])
    assert (current(memories), disputes) == (["a2", "b"], [("b", "a2")])


def test_a_doubt_hides_nothing_and_goes_once_decided():
    standings, verdicts = [said("a", 0), said("b", 10)], [doubts("a", "b")]
    memories, disputes = folded(standings, verdicts)
    assert (current(memories), disputes) == (["a", "b"], [("a", "b")])
    assert folded(standings, verdicts, [decided(Action.KEEP_BOTH, "a", "b")])[1] == []


def test_a_second_replacement_by_one_statement_takes_a_surer_verdict():
    standings = [said("city", 0), said("flat", 1), said("gym", 2), said("moved", 10)]
    verdicts = [replaces("city", "moved"), replaces("flat", "moved", 0.98), replaces("gym", "moved", 0.9)]
    memories, disputes = folded(standings, verdicts)
    assert (current(memories), disputes) == (["gym", "moved"], [("gym", "moved")])


def test_a_verdict_on_an_ended_memory_does_not_count_as_the_first_replacement():
    standings = [said("a", 0), said("b", 10), said("c", 20)]
    memories, _ = folded(standings, [replaces("a", "b"), replaces("a", "c"), replaces("b", "c", 0.9)])
    assert current(memories) == ["c"]


def test_projects_do_not_replace_each_other():
    memories, disputes = folded([said("a", 0, "shop"), said("b", 10, "blog")], [replaces("a", "b")])
    assert (current(memories), disputes) == (["a", "b"], [])


def test_a_general_statement_replaces_in_one_project_but_not_in_two():
    standings = [said("shop db", 0, "shop"), said("blog db", 1, "blog"), said("moved", 10)]
    assert current(folded(standings, [replaces("shop db", "moved")])[0]) == ["blog db", "moved"]
    memories, disputes = folded(standings, [replaces("shop db", "moved"), replaces("blog db", "moved")])
    assert (len(current(memories)), len(disputes)) == (3, 2)


def test_statements_of_one_instant_cannot_tell_which_is_newer():
    memories, disputes = folded([said("a", 0), said("b", 0)], [replaces("a", "b"), replaces("b", "a")])
    assert (current(memories), len(disputes)) == (["a", "b"], 1)


def test_a_pinned_memory_is_disputed_and_not_replaced():
    memories, disputes = folded(
        [said("a", 0, lapses=3), said("b", 10)], [replaces("a", "b")], [decided(Action.PIN, "a")]
    )
    assert (current(memories), disputes) == (["a", "b"], [("a", "b")])


def test_keeping_both_holds_when_an_earlier_wording_of_the_newer_turns_up():
    standings = [said("a", 0), said("b early", 5), said("b", 10)]
    verdicts = [replaces("a", "b"), replaces("a", "b early"), same("b early", "b")]
    memories, _ = folded(standings, verdicts, [decided(Action.KEEP_BOTH, "a", "b")])
    assert current(memories) == ["a", "b early"]


def test_a_decided_replacement_beats_a_verdict_of_sameness():
    memories, _ = folded([said("a", 0), said("b", 10)], [same("a", "b")], [decided(Action.REPLACE, "a", "b")])
    assert (memories["a"].valid_to, memories["a"].superseded_by, current(memories)) == (day(10), "b", ["b"])


def test_forgetting_covers_what_was_said_before_it_but_not_after():
    standings = [said("a", 0), said("before", 5), said("after", 50)]
    memories, _ = folded(
        standings, [same("a", "before"), same("a", "after")], [decided(Action.FORGET, "a", on=20)]
    )
    assert (memories["a"].ending, memories["a"].mentions, current(memories)) == (
        Ending.FORGOTTEN,
        2,
        ["after"],
    )


def test_saying_it_again_puts_off_a_lapse():
    memories, _ = folded([said("a", 0, lapses=10), said("again", 8, lapses=18)], [same("a", "again")])
    assert (memories["a"].valid_to, memories["a"].ending) == (day(18), Ending.LAPSED)


def test_a_withdrawn_line_ends_its_memory_unless_it_was_also_said_elsewhere():
    assert folded([said("line", 0, withdrawn=9)])[0]["line"].ending is Ending.WITHDRAWN
    assert current(folded([said("line", 0, withdrawn=9), said("chat", 3)], [same("line", "chat")])[0]) == [
        "line"
    ]


KEYS = st.sampled_from("abcdefg")


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.integers(0, 9), st.sampled_from([None, None, "p", "q"])), min_size=7, max_size=7),
    st.dictionaries(st.tuples(KEYS, KEYS), st.sampled_from([same, replaces, doubts]), max_size=14),
    st.lists(
        st.tuples(st.sampled_from([Action.KEEP_BOTH, Action.PIN, Action.FORGET]), KEYS, KEYS), max_size=3
    ),
    st.randoms(use_true_random=False),
)
def test_any_history_folds_to_sound_windows_in_any_order(places, pairs, rulings, random):
    standings = [said(key, on, scope) for key, (on, scope) in zip("abcdefg", places, strict=True)]
    verdicts = [make(a, b) for (a, b), make in pairs.items() if a != b]
    decisions = [decided(act, a, b if act is Action.KEEP_BOTH else None) for act, a, b in rulings if a != b]
    result = fold({s.statement.id: s for s in standings}, verdicts, decisions)
    for items in (standings, verdicts, decisions):
        random.shuffle(items)
    assert fold({s.statement.id: s for s in standings}, verdicts, decisions) == result

    memories = {memory.id: memory for memory in result.memories}
    assert sum(memory.mentions for memory in result.memories) == 7
    for memory in result.memories:
        assert memory.valid_to is None or memory.valid_from <= memory.valid_to
        assert memory.superseded_by != memory.id
        assert not (memory.pinned and memory.superseded_by)
    for decision in decisions:
        if decision.action is Action.KEEP_BOTH:
            a, b = result.membership[decision.target], result.membership[decision.other]
            assert a != b
            assert memories[a].superseded_by != b
            assert memories[b].superseded_by != a
