import pytest

LIFE = {
    "home": "moved to Porto last week",
    "dog": "Our beagle is called Pickle.",
    "allergy": "Peanuts give me anaphylaxis.",
    "diet": "I don't eat meat or fish.",
    "music": "I play the cello in an amateur quartet.",
}


@pytest.fixture
def life(library):
    for name, text in LIFE.items():
        library.remember(name, text)
    return library


@pytest.mark.parametrize("rerank", [True, False])
def test_paraphrases_with_no_word_in_common_are_found(life, rerank):
    questions = ["where do I live?", "What's my dog's name?", "Do I have any allergies?", "Am I vegetarian?"]
    assert [life.find(text, rerank=rerank)[0] for text in questions] == ["home", "dog", "allergy", "diet"]


@pytest.mark.parametrize("rerank", [True, False])
@pytest.mark.parametrize(
    "text",
    ["kubernetes certificate renewal", "How do volcanoes form?", "Which telescope?", "量子力学", " ", "?"],
)
def test_what_was_never_discussed_finds_nothing(life, text, rerank):
    life.remember("chinese", "我们的数据库很慢")
    assert life.find(text, rerank=rerank) == []


def test_weak_hits_are_left_out(life):
    assert life.find("Which instrument do I play?") == ["music"]


def test_the_boosted_project_decides_between_look_alikes(library):
    library.remember("kiln", "Our database is Postgres.", project="kiln")
    library.remember("wren", "We keep everything in SQLite.", project="wren")
    library.remember("day", "We deploy on Thursdays.", project="wren")
    for project in ("kiln", "wren"):
        assert library.find("Which database do we use?", boost_project=project)[0] == project


def test_a_boost_is_no_filter(life):
    life.remember("kiln", "We deploy on Thursdays.", project="kiln")
    life.remember("wren", "Invoices go out through Paddle.", project="wren")
    assert life.find("What's my dog's name?", boost_project="kiln")[0] == "dog"
    assert life.find("How are invoices sent?", boost_project="kiln")[0] == "wren"


def test_a_change_answers_for_what_it_replaced(library):
    library.remember("first", "The job queue is Beanstalk.", valid_to=library.day(10), superseded_by="second")
    library.remember("second", "Went over to NATS.", day=10, valid_to=library.day(20), superseded_by="third")
    library.remember("third", "Gave that up for Pulsar.", day=20)
    library.remember("other", "The nightly job sends a report.")
    answers = [library.find("What is the job queue?", day=day) for day in (5, 15, 25)]
    assert [found[0] for found in answers] == ["first", "second", "third"]
    assert not {"first", "second"} & set(answers[-1])


def test_what_is_hidden_or_forgotten_lends_no_match(keywords):
    replaced = {"valid_to": keywords.day(10), "superseded_by": "new"}
    keywords.remember("old", "The vault code is tangerine.", **replaced)
    keywords.remember("new", "Changed it again.", day=10)
    assert keywords.find("tangerine") == ["new"]
    assert keywords.find("tangerine", hidden_ids=frozenset({"old"})) == []
    assert keywords.find("tangerine", hidden_ids=frozenset({"new"})) == []
    keywords.remember("old", "The vault code is tangerine.", forgotten=True, **replaced)
    assert keywords.find("tangerine") == []


@pytest.mark.parametrize(
    ("aside", "its_question"),
    [
        ("If I won the lottery I'd drive a Porsche.", "What would I drive if I won the lottery?"),
        ("I used to drive a Fiat.", "What did I use to drive?"),
        ("I thought about driving a Tesla but it costs too much.", "Did I think about a Tesla?"),
        ("My brother drives a Volvo.", "What does my brother drive?"),
    ],
)
def test_what_is_so_comes_before_what_is_not(library, aside, its_question):
    library.remember("fact", "My car is a Kia Niro.")
    library.remember("aside", aside)
    assert library.find("What do I drive?")[0] == "fact"
    assert library.find(its_question)[0] == "aside"


def test_a_link_lifts_a_memory(keywords):
    keywords.remember("source", "The kiln.")
    keywords.remember("linked", "The kiln cools fast.")
    keywords.remember("loose", "The kiln looks grey.", day=1)
    assert keywords.find("kiln") == ["source", "loose", "linked"]
    keywords.links["source"] = ["linked", "gone"]
    assert keywords.find("kiln") == ["source", "linked", "loose"]


def test_a_rejection_answers_a_question_about_the_rejected_thing(library):
    library.remember("no", "We decided against using Kafka.")
    library.remember("yes", "We use Redis for the queue.")
    assert library.find("Do we use Kafka?")[0] == "no"


def test_an_answer_is_found_through_its_question(library):
    library.chat("a", "Which grinder should I get for espresso?", "The Niche Zero, without a doubt.")
    library.chat("b", "Is the bridge open?", "Yes, without a doubt.")
    assert set(library.find("espresso grinder")) == {"a0", "a1"}


def test_the_named_speaker_comes_first(library):
    library.chat("c", "I adopted a kitten.", "I adopted a puppy.", speakers=("Ana Reis", "Ben"))
    assert library.find("What did Ana adopt?")[0] == "c0"
    assert library.find("what did ben adopt?")[0] == "c1"


def test_a_question_can_ask_for_either_side_of_a_chat(library):
    library.chat("mine", "Try a gooseneck kettle.", role="user")
    library.chat("theirs", "Try a copper kettle.", role="assistant")
    assert library.find("What did I say about kettles?")[0] == "mine0"
    assert library.find("Which kettle did you suggest?")[0] == "theirs0"


def test_a_date_in_the_question_picks_the_occasion(library):
    for name, day in (("march", 70), ("july", 190), ("lately", 349)):
        library.chat(name, "The boiler broke down again.", day=day)
    assert library.find("What broke last March?")[0] == "march0"
    assert library.find("boiler trouble in July")[0] == "july0"
    assert library.find("What did we talk about yesterday?") == ["lately0"]
    assert library.find("What did we talk about in May?") == []


def test_the_end_of_a_long_answer_is_found(library):
    text = (
        "Knead the dough and let it rest under a cloth. " * 60
        + "\n\nLastly, descale the kettle with vinegar."
    )
    library.chat("long", text)
    (hit,) = library.hits("how do I remove limescale from a kettle?")
    assert hit.passage[0] > 2000
    assert "vinegar" in text[slice(*hit.passage)]


def test_a_memory_stands_for_the_message_that_it_cites(library):
    library.chat("c", "By the way, we moved the shop to Braga. Can you draft a sign?")
    library.remember("memory", "We moved the shop to Braga.", cites=("c0",))
    assert library.find("Where is the shop?") == ["memory"]
    assert library.find("Where is the shop?", scope="messages") == ["c0"]
    assert library.find("draft a sign") == ["c0"]
