import pytest

from mindgraph.distill.wording import differ_in_substance, names_what_it_leaves


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("The limit is 100 requests a minute", "The limit is 200 requests a minute"),
        ("We have two dogs", "We have three dogs"),
        ("My dentist is Dr Okafor", "My dentist is Dr Lind"),
        ("Ana reviews the payments code", "Ben reviews the payments code"),
        ("I eat fish", "I don't eat fish"),
        ("we deploy on fridays", "we never deploy on fridays"),
    ],
)
def test_a_number_name_or_negation_tells_two_statements_apart(a, b):
    assert differ_in_substance(a, b)
    assert differ_in_substance(b, a)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("We have two dogs", "we've got 2 dogs"),
        ("The budget is 1,500 euros", "Budget: 1500 euros."),
        ("Our database is Postgres", "we use postgres as the database"),
        ("I don't eat meat", "I never eat meat"),
    ],
)
def test_other_words_for_the_same_thing_do_not(a, b):
    assert not differ_in_substance(a, b)


@pytest.mark.parametrize(
    ("later", "names_it"),
    [
        ("We moved the shop from Wix to Shopify", True),
        ("I replaced Wix with a static site", True),
        ("The shop now runs on Shopify instead of Wix.", True),
        ("We use Shopify instead of Wix for the shop", True),
        ("We moved the blog from Ghost to Wix", False),
        ("Orders from Wix go to the warehouse", False),
    ],
)
def test_a_change_may_name_what_it_leaves(later, names_it):
    assert names_what_it_leaves("The shop runs on Wix", later) == names_it
