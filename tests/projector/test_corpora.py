from statistics import mean

import pytest

from tests.projector.corpora import LANGUAGES, projector_of, read_ewondo, read_parallel, score


def test_ewondo_reaches_its_target_together_and_a_chapter_at_a_time(corpora):
    chapters = read_ewondo(corpora)
    assert score(projector_of(chapters), chapters).f1 >= 93
    assert mean(score(projector_of([chapter]), [chapter]).f1 for chapter in chapters) >= 90


@pytest.mark.parametrize(("language", "least"), [("de", 88), ("es", 89), ("ru", 72)])
def test_other_languages_reach_their_targets(corpora, language, least):
    chapters = read_parallel(corpora, LANGUAGES[language], "en", language)
    assert score(projector_of(chapters), chapters).f1 >= least
