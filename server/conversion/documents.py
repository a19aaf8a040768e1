"""Converting the documents of a collection, as one step."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ner.errors import UserError
from ner.messages import Message
from ner.runtime.conversion import MENKSOFT
from server.annotation.stepping import take_step
from server.annotation.text_edits import replace_text
from server.documents.locking import LockedDocument
from server.documents.recorded import recorded_state
from server.documents.records import Action
from server.project import Collection
from server.storage.documents import DocumentRow


@dataclass
class ConversionReport:
    action: Action
    documents: list[str] = field(default_factory=list)
    refusals: list[Message] = field(default_factory=list)


def convertible(collection: Collection, rows: Iterable[DocumentRow]) -> list[str]:
    """Those of these documents that the task would convert. From the ledger alone."""
    names = (row.name for row in rows if any(suffix == ".txt" for suffix, *_ in row.read_problems()))
    states = filter(None, (recorded_state(collection, name) for name in names))
    return [each.name for each in states if (found := MENKSOFT.search(each.text)) and collection.task.convert(found[0])]


def convert_documents(collection: Collection, author: str) -> ConversionReport:
    """Spans follow their letters, and a done document stays gold."""

    def convert(locked: LockedDocument) -> bool:
        state = locked.state
        if not (conversion := collection.task.convert(state.text)):
            return False
        if state.misaligned_human or state.unread:
            raise UserError("%(document)s is not converted. Settle its other problems first.", document=state.name)
        replace_text(locked, conversion.text, step.action, needs_review=False)
        return True

    names = convertible(collection, collection.ledger.documents.with_problems(collection.name))
    with take_step(collection, author, Message("converting text to Unicode"), cause="repair") as step:
        report = ConversionReport(step.action)
        for name in names:
            try:
                report.documents += [name] * step.change(name, convert)
            except UserError as error:
                report.refusals.append(error.message)
    return report
