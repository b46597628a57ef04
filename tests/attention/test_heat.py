from histories import ago, memory
from mindgraph.attention.heat import heat_of_all
from mindgraph.model.times import parse_time


def test_heat_is_a_function_of_touches_and_time(mind):
    task, fact, principle = (memory(f"A {kind}", 60, kind=kind) for kind in ("task", "fact", "principle"))
    repeated, busy, idle = memory("Repeated", 60), memory("Busy", 60, "A"), memory("Idle", 60, "B")
    again = memory("Repeated again", 10) | {"type": "restatement"}
    same = {
        "type": "verdict",
        "earlier": repeated["id"],
        "later": again["id"],
        "relation": "same",
        "confidence": 1,
    }
    mind.import_records([task, fact, principle, repeated, again, same, busy, idle, memory("News", 1, "A")])

    def heat(record, days=0):
        ids, values = heat_of_all(mind.engine.store, parse_time(ago(days)))
        assert values.dtype == "float32" and values.min() >= 0 and values.max() <= 1
        return values[ids.index(record["id"])]

    assert heat(fact, 61) == 0 < heat(fact) < heat(fact, 59)
    assert heat(task) < heat(fact) < heat(principle)
    assert heat(repeated, 11) == heat(fact, 11) and heat(repeated, 9) > heat(fact, 9)
    assert heat(busy, 2) == heat(idle, 2) and heat(busy) > heat(idle)
    mind.call("pin", id=fact["id"])
    assert heat(fact) == 1


def test_an_empty_mind_has_no_heat(mind):
    ids, values = heat_of_all(mind.engine.store, parse_time(ago(0)))
    assert (ids, values.shape) == ([], (0,))
