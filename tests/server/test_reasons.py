import pytest

from server.web.languages import translations
from server.web.reasons import translated


@pytest.mark.parametrize(
    ("reason", "french"),
    [
        (
            "from Peter: similar spelling, together in 3 verses",
            "de Peter\xa0: orthographe proche, ensemble dans 3 versets",
        ),
        ("stands for same spelling %(x)s elsewhere", "traduit same spelling %(x)s ailleurs"),
        ("a reason that nobody listed", "a reason that nobody listed"),
    ],
)
def test_a_reason_is_translated_and_the_names_in_it_are_not(reason, french):
    assert translated(reason, translations("fr").gettext) == french
