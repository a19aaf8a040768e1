"""Who did how much in a period, and how fast a collection is getting done."""

import math
import re
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ner.formats import spreadsheet
from server.project import Collection
from server.sets.names import original_name
from server.storage.figures.work import Finish

#: A longer gap between two of a person's changes, in seconds, is a break.
LONGEST_GAP = 300
#: The pace is that of this many days.
PACE_DAYS = 14
_DAY = 86_400
#: The narrow no-break space joins a Mongolian suffix to its word.
_WORD = re.compile(r"\w[\S\u202f]*")


class Period(NamedTuple):
    """Whole days in the server's time zone, both included. None leaves an end open."""

    first: date | None = None
    last: date | None = None

    @property
    def bounds(self) -> tuple[float, float]:
        start = datetime.combine(self.first, datetime.min.time()).timestamp() if self.first else 0
        return start, datetime.combine(self.last, datetime.max.time()).timestamp() if self.last else math.inf


@dataclass
class Work:
    documents: int = 0
    #: Of those documents; in parallel text, the verses and words of the translation.
    sentences: int = 0
    words: int = 0
    decisions: int = 0
    #: How many of the decisions were made several at once.
    bulk_decisions: int = 0
    active_seconds: float = 0

    @property
    def active_minutes(self) -> int:
        return round(self.active_seconds / 60)


class Pace(NamedTuple):
    documents_a_day: float
    left: int

    @property
    def likely_end(self) -> date | None:
        """None if nothing is left, or nothing is getting done."""
        if not (self.left and self.documents_a_day):
            return None
        return date.today() + timedelta(days=math.ceil(self.left / self.documents_a_day))


def work_by_person(collections: Iterable[Collection], period: Period, only: str | None = None) -> dict[str, Work]:
    """Everybody's work, or `only` one person's, by name. Work with no known author has the empty name."""
    start, end = period.bounds
    found, moments = defaultdict[str, Work](Work), defaultdict[str, list[float]](list)
    for collection in collections:
        table = collection.ledger.work
        for document, name, author, finished, digest in table.credits(collection.name):
            if start <= finished < end and only in (None, author):
                sentences, words = _size(collection, document, name, digest)
                found[author].documents += 1
                found[author].sentences += sentences
                found[author].words += words
        for author, count, bulk in table.decisions(collection.name, start, end):
            found[author].decisions += count
            found[author].bulk_decisions += bulk
        # From before the period too, so that the times of two periods add up to that of both.
        for author, moment in table.moments(collection.name, start - LONGEST_GAP, end):
            moments[author].append(moment)
    for author, times in moments.items():
        gaps = [later - earlier for earlier, later in pairwise(sorted(times)) if later >= start]
        if seconds := sum(gap for gap in gaps if gap <= LONGEST_GAP):
            found[author].active_seconds = seconds
    return {author: found[author] for author in sorted(found, key=str.casefold) if only in (None, author)}


def as_csv(people: dict[str, Work], period: Period) -> str:
    """A row for each person, with headings that are the same in every language."""
    columns = ("documents", "sentences", "words", "decisions", "bulk_decisions", "active_minutes")
    rows = ((name, *period, *(getattr(work, column) for column in columns)) for name, work in people.items())
    return spreadsheet.write([("person", "from", "to", *columns), *rows])


def finishers(collection: Collection) -> dict[str, list[Finish]]:
    """Who finished each document, and when. A shared one has each of its annotators, and then its adjudicator."""
    found: dict[str, list[Finish]] = {}
    for finish in collection.ledger.work.finishers(collection.name):
        found.setdefault(original_name(finish.name), []).append(finish)
    return found


def pace(collection: Collection) -> Pace:
    """Of the last `PACE_DAYS`, or of the days since the first Done if those are fewer. Commands do not count."""
    now, rows = time.time(), {row.name: row for row in collection.documents() if row.reviewable}
    credits = sorted(collection.ledger.work.credits(collection.name), key=lambda each: each.time)
    # A shared document is finished when the last of its copies is, or its adjudication.
    finished = {original_name(each.name): (now - each.time) / _DAY for each in credits if each.author}
    ages = [age for name, age in finished.items() if name in rows and rows[name].done]
    days = min(max(math.ceil(max(ages, default=0)), 1), PACE_DAYS)
    return Pace(sum(age <= PACE_DAYS for age in ages) / days, sum(not row.done for row in rows.values()))


@lru_cache(maxsize=100_000)
def _size(collection: Collection, document: int, name: str, digest: str) -> tuple[int, int]:
    """The sentences and words on the target side of a version of a text."""
    text = collection.ledger.texts.find(document, digest) or ""
    segments = [each for each in collection.task.segments(name, text) if each.side == "target"]
    return len(segments), sum(len(_WORD.findall(text, each.start, each.end)) for each in segments)
