from ner.ranking import PendingDocument, rank


def test_at_equal_uncertainty_the_shorter_document_comes_first():
    assert rank({"long": PendingDocument({"a": 0.5}, 900), "short": PendingDocument({"b": 0.5}, 90)}) == [
        "short",
        "long",
    ]


def test_a_near_duplicate_does_not_follow_its_twin():
    twin = {"a": 0.5, "b": 0.5, "c": 0.5}
    documents = {
        "one": PendingDocument(twin, 50),
        "two": PendingDocument(twin | {"d": 0.1}, 50),
        "other": PendingDocument({"e": 0.3}, 50),
    }
    assert rank(documents) == ["two", "other", "one"]


def test_an_uncertain_word_in_many_documents_comes_before_a_rare_one():
    documents = {"a": PendingDocument({"rare": 0.5}, 50)} | {
        name: PendingDocument({"common": 0.4}, 50) for name in "xyz"
    }
    assert rank(documents)[:2] == ["x", "a"]


def test_every_document_is_ranked_whatever_order_they_come_in():
    documents = {f"{n:03}": PendingDocument({f"w{n % 170}": n / 600} if n % 7 else {}, n % 30) for n in range(300)}
    assert sorted(rank(documents)) == sorted(documents)
    assert rank(documents) == rank(dict(reversed(documents.items())))


def test_with_no_uncertainty_the_order_is_by_name():
    assert rank({"b": PendingDocument({}, 0), "a": PendingDocument({}, 9)}) == ["a", "b"]
    assert rank({}) == []
