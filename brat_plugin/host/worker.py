"""Brat's own process: `python -I worker.py ROOT DATA WORK SECONDS`, started by `process.py`.

Brat has top-level modules named `server` and `config`, so this script imports none of ours. It reads a request as a
line of JSON, and answers with a line of JSON and then the body. It never writes an .ann file: an edit's answer carries
the new content for the parent to put in place, so this process can die at any moment without harm. A refusal is
answered with a message's ID and parameters, which the parent shows in the annotator's language.
"""

import codecs
import contextlib
import functools
import hashlib
import importlib
import inspect
import json
import os
import re
import signal
import sys
import traceback
import types
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

Offsets = list[tuple[int, int]]
#: A run of text that holds no line break of any kind, without white space at its ends.
FRAGMENT = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


class UserError(Exception):
    """A refused request. It is named like `ner.errors.UserError` so that its texts are found for translation."""

    def __init__(self, id: str, /, **values: str) -> None:
        #: In the form that `ner.messages.from_json` reads.
        self.message = {"": id, **values}


class Session(dict[str, str]):
    """Stands in for Brat's pickled session."""

    def get_sid(self) -> str:
        return hashlib.sha256(self["user"].encode()).hexdigest()


class Host:
    """Brat's modules, patched in memory."""

    def __init__(self, root: Path, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        self.own_folders = tuple(f"{folder}/" for folder in (work / "svg", (root / "static").resolve()))
        #: The folder of the data directory that the current request may read and write in, if any.
        self.within: str | None = None
        self.session = Session()
        #: The files that the current request wants replaced.
        self.saves: dict[str, str] = {}
        #: Why the current request was not carried out.
        self.refusal: UserError | None = None
        #: The highest number that a span of the current document is known to have had.
        self.retired = 0

        sys.path.insert(0, str(root / "server" / "src"))
        config: Any = types.ModuleType("config")
        vars(config).update(BASE_DIR=str(root), DATA_DIR=str(data), WORK_DIR=str(work))
        vars(config).update(USER_PASSWORD={}, DEBUG=False, MAX_SEARCH_RESULT_NUMBER=1000)
        sys.modules["config"] = config
        vars(inspect)["getargspec"] = lambda function: inspect.getfullargspec(function)[:4]
        brat("annotation").open_textfile = self._open
        brat("session").CURRENT_SESSION = self.session
        brat("dispatch").DISPATCHER.update(
            # Brat would take a method's `self` for a parameter of the request.
            saveConf=lambda config: self._save_preferences(config),
            loadConf=lambda: self._load_preferences(),
        )
        # Brat has now found its fonts and styles. From here on this only bounds the search for .conf files.
        config.BASE_DIR = str(data)

        log_name = brat("annlog").options_get_annlogfile
        brat("annlog").options_get_annlogfile = lambda folder: (
            name if (name := log_name(folder)) == "<NONE>" else str(data.parent / name)
        )
        self._patch_saving()
        self._hide_unreadable()
        _patch_spans()
        _patch_word_search()
        _speed_up_documents()
        _speed_up_listing(self.session)

    def answer(
        self, params: dict[str, str | None], user: str, retired: int, within: str | None
    ) -> tuple[list[tuple[str, str]], bytes]:
        """The headers and body for one request. If it fails, nothing is left to save."""
        self.session["user"], self.retired, self.within = user, retired, within
        self.saves, self.refusal = {}, None
        try:
            reply = brat("dispatch").dispatch(defaultdict(lambda: None, params), "", "")
        except brat("common").NoPrintJSONError as download:
            headers = dict(download.hdrs)
            name = headers["Content-Disposition"].partition("filename=")[2]
            headers["Content-Disposition"] = f"inline; filename*=UTF-8''{quote(name, safe='')}"
            return list(headers.items()), download.data.encode() if isinstance(download.data, str) else download.data
        except Exception as error:
            self.saves.clear()
            self.refusal = _explain(error)
            reply = {} if self.refusal else _error_reply(error)
        body = json.dumps(brat("message").Messager.output_json(reply), separators=(",", ":"), check_circular=False)
        return [("Content-Type", "application/json")], body.encode()

    def _open(self, name: str, mode: str = "r") -> Any:
        """Brat's `open_textfile` without the mode `U`, which Python dropped. Only a text's byte-order mark counts."""
        if name.endswith("/README") and not self._is_readable(name):
            raise FileNotFoundError(name)  # Its folder is listed without it.
        if not name.endswith(".conf"):
            self._check_readable(name)
        if mode.startswith("w"):
            return codecs.getwriter("utf-8")(Path(name).open("wb"))
        return codecs.getreader("utf-8-sig" if name.endswith((".conf", ".ann")) else "utf-8")(Path(name).open("rb"))

    def _is_readable(self, name: str) -> bool:
        return os.path.realpath(name).startswith(self.own_folders + ((f"{self.within}/",) if self.within else ()))

    def _check_readable(self, name: str) -> None:
        if not self._is_readable(name):
            file = Path(name).name
            if self.within == str(self.data):
                raise UserError("%(file)s leads outside the data directory. Ask the lead to copy it in.", file=file)
            raise UserError("%(file)s leads outside its collection. Ask the lead to copy it in.", file=file)

    def _hide_unreadable(self) -> None:
        """Keep documents that would be refused out of listings and searches."""
        document = brat("document")
        list_folder, suffixes = document._listdir, brat("annotation").KNOWN_FILE_SUFF

        def readable(folder: str) -> list[str]:
            names: list[str] = list_folder(folder)
            is_open = self._is_readable(f"{folder}/_")
            with os.scandir(folder) as entries:
                unchecked = [each for each in entries if (each.is_symlink() or not is_open) and not each.is_dir()]
            refused = [Path(each.name) for each in unchecked if not self._is_readable(each.path)]
            hidden = {f"{each.stem}.txt" for each in refused if each.suffix[1:] in suffixes}
            hidden |= {each.name for each in refused}
            return [name for name in names if name not in hidden]

        document._listdir = readable

    def _patch_saving(self) -> None:
        annotation = brat("annotation")

        def finish(document: Any, error_type: object, *_: object) -> None:
            if error_type or document._read_only:
                return
            path = f"{document.get_document()}.ann"
            if document._input_files not in ([], [path]):
                raise UserError("This document has .a1 or .a2 files, which cannot be edited. Join them into one .ann.")
            self._check_readable(path)
            document._sanity()
            self.saves[path] = str(document)

        def new_id(document: Any, prefix: str, suffix: str | None = None) -> str:
            names = (f"{prefix}{number}{suffix or ''}" for number in count(self.retired + 1 if prefix == "T" else 1))
            return next(name for name in names if name not in document._ann_by_id)

        annotation.Annotations.__exit__, annotation.Annotations.get_new_id = finish, new_id
        # The tail starts with its tab, so Brat's own form gains one with every save.
        annotation.NormalizationAnnotation.__str__ = lambda line: (
            f"{line.id}\t{line.type} {line.target} {line.refdb}:{line.refid}{line.tail}"
        )
        # These modules call `open` only to create an empty .ann, which could wipe one written a moment before.
        annotation.open = brat("docimport").open = lambda *_: contextlib.nullcontext()

    def _preferences(self) -> Path:
        return self.work / f"preferences-{self.session.get_sid()}.json"

    def _save_preferences(self, config: str) -> dict[str, str]:
        self.saves[str(self._preferences())] = config
        return {}

    def _load_preferences(self) -> dict[str, str]:
        path = self._preferences()
        return {"config": path.read_text("utf-8")} if path.exists() else {}


def brat(name: str) -> Any:
    return importlib.import_module(name)


def _explain(error: Exception) -> UserError | None:
    """What to tell the annotator, where stock Brat mostly says "serious error". None if Brat's own answer will do."""
    annotation = brat("annotation")
    if isinstance(error, UserError):
        return error
    if isinstance(error, annotation.AnnotationsIsReadOnlyError):
        return UserError(
            "This document's .ann file is read-only, so nothing was changed. Ask the lead to make it writable."
        )
    if isinstance(error, annotation.AnnotationNotFoundError):
        return UserError("That annotation is no longer in the document, so nothing was changed. Reload the page.")
    if isinstance(error, (brat("common").ProtocolError, annotation.AnnotationError)):
        return None
    traceback.print_exception(error)
    return UserError("Brat failed, and nothing was changed. The lead can find the cause in brat.log.")


def _error_reply(error: Any) -> dict[str, Any]:
    """The answer that stock Brat gives for one of its own errors. Its client acts on the error's name."""
    reply: dict[str, Any] = {"exception": True}
    error.json(reply)
    if message := str(error):
        brat("message").Messager.error(message, duration=-1)
    return reply


def _patch_spans() -> None:
    """Stock Brat writes a broken line for a span stretched over a line break, and misplaces a new span's fragments."""
    annotator = brat("annotator")
    edit, create = annotator._edit_span, vars(annotator)["__create_span"]

    def fragments(text: str, offsets: Offsets) -> Offsets:
        if not all(0 <= start <= end <= len(text) for start, end in offsets):
            raise UserError("The span lies outside the text, which may have changed. Reload the page.")
        return [match.span() for start, end in offsets for match in FRAGMENT.finditer(text, start, end)] or offsets

    def edit_span(document: Any, changes: Any, name: str, offsets: Offsets, *rest: Any, **options: Any) -> Any:
        text = document.get_document_text()
        pieces = fragments(text, offsets)
        # Confirming a span must not move it, so one that holds no line break keeps its white space.
        unbroken = all(len(f".{text[start:end]}.".splitlines()) == 1 for start, end in offsets)
        return edit(document, changes, name, offsets if unbroken else pieces, *rest, **options)

    def create_span(document: Any, changes: Any, kind: str, offsets: Offsets, *rest: Any) -> Any:
        text = document.get_document_text()
        pieces = fragments(text, offsets)
        span, event = create(document, changes, kind, pieces, *rest)
        span.spans, span.text = pieces, " ".join(text[start:end] for start, end in pieces)
        return span, event

    vars(annotator).update({"_edit_span": edit_span, "__create_span": create_span})


def _patch_word_search() -> None:
    """Brat's `\\b` takes a combining mark for the end of a word: it misses `fɔ́`, and finds `fɔ` in it."""
    search = brat("search")
    stock = search._get_match_regex

    def pattern(
        text: str | None, text_match: str = "word", match_case: bool = False, whole_string: bool = False
    ) -> Any:
        found = stock(text, text_match, match_case, whole_string)
        if text_match != "word" or whole_string or not (words := found.pattern[2:-2]):
            return found
        return re.compile(f"(?<!{_word_character()}){words}(?!{_word_character()})", found.flags)

    search._get_match_regex = pattern


@functools.cache
def _word_character() -> str:
    """A pattern for letters, digits, combining marks, joiners and the Mongolian vowel separator."""
    marks = (chr(code) for code in range(0x20000) if unicodedata.category(chr(code))[0] == "M")
    return f"[\\w\u180e\u200c\u200d{''.join(marks)}]"


def _speed_up_documents() -> None:
    annotation, document = brat("annotation"), brat("document")
    # Without this, Brat raises and catches an exception for each line of each pass over a file.
    annotation.Annotations.__iter__ = lambda self: iter(self._lines)
    for name in ("annotation_id_prefix", "annotation_id_number", "is_valid_id"):
        setattr(annotation, name, functools.lru_cache(2**15)(getattr(annotation, name)))
    annotation.re_match = lambda pattern, text: _matcher(pattern)(text)
    segment = document._enrich_json_with_text

    @functools.lru_cache(32)
    def segmentation(path: str, text: str) -> dict[str, Any]:
        found: dict[str, Any] = {}
        segment(found, path, text)
        return found

    def view(path: str) -> dict[str, Any]:
        """Brat's `_document_json_dict`, which saves what it read and takes time in spans × sentences."""
        if Path(path).is_dir():
            raise document.IsDirectoryError(path)
        try:
            with annotation.open_textfile(f"{path}.txt") as file:
                text = file.read()
        except (OSError, UnicodeDecodeError):
            raise document.UnableToReadTextFile(f"{Path(path).name}.txt (it must exist, as UTF-8 text)") from None
        annotations = annotation.TextAnnotations(path, text=text, read_only=True)
        reply: dict[str, Any] = brat("annotator")._json_from_ann(annotations)
        spans = [bounds for span in annotations.get_textbounds() for bounds in span.spans]
        return reply | {"sentence_offsets": _join_sentences(reply["sentence_offsets"], spans)}

    document._enrich_json_with_text = lambda reply, path, text: reply.update(segmentation(path, text))
    document._document_json_dict = view


@functools.cache
def _matcher(pattern: str) -> Callable[[str], re.Match[str] | None]:
    return re.compile(pattern).match


def _join_sentences(sentences: Offsets, spans: Offsets) -> Offsets:
    """The sentences, each joined to the next where a span runs past its end."""
    ends = [end for _, end in sentences]
    crossed = {index for start, end in spans for index in range(bisect_right(ends, start), bisect_left(ends, end))}
    joined: Offsets = []
    for index, (start, end) in enumerate(sentences):
        joined.append((joined.pop()[0] if index - 1 in crossed else start, end))
    return joined


def _speed_up_listing(session: Session) -> None:
    """Count each document's annotations again only when it changes, and keep the counts in memory, not in a pickle."""
    document, stats = brat("document"), brat("stats")
    stats.get_stat_cache_by_dir = lambda folder: os.devnull
    may_read = document.allowed_to_read
    may_user_read = functools.lru_cache(2**16)(lambda user, path: may_read(path))
    document.allowed_to_read = lambda path: may_user_read(session["user"], path)

    @functools.lru_cache(2**16)
    def counts(folder: str, name: str, version: object, validated: bool) -> list[int]:
        if not validated:
            with contextlib.suppress(OSError), open(f"{folder}/{name}.ann", "rb") as file:  # noqa: PTH123
                content = b"\n" + file.read().removeprefix(codecs.BOM_UTF8)
                spans, relations, equivalences, events = (content.count(b"\n%c" % kind) for kind in b"TR*E")
                triggers = set(re.findall(rb"\nE\S*\t[^:\n]*:(\S+)", content))
                return [spans - len(triggers), relations + equivalences, events]
        row: list[int] = stats.get_statistics(folder, [name])[1][0]
        return row

    def statistics(folder: str, names: list[str]) -> tuple[Any, list[list[int]]]:
        columns = stats.get_statistics(folder, [])[0]
        validated = ("Issues", "int") in columns
        return columns, [counts(folder, name, _file_version(f"{folder}/{name}.ann"), validated) for name in names]

    document.get_statistics = statistics


def _file_version(path: str) -> object:
    with contextlib.suppress(OSError):
        status = os.stat(path)  # noqa: PTH116
        return status.st_ino, status.st_mtime_ns, status.st_size
    return None


def main() -> None:
    root, data, work = map(Path, sys.argv[1:4])
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # Whatever Brat prints goes to the log.
        host = Host(root, data, work)
        answers.write(b"ready\n")
        answers.flush()
        for line in sys.stdin.buffer:  # It ends when the parent closes the pipe, or dies.
            signal.alarm(int(sys.argv[4]))  # Ends a hung call even when no parent is left to do it.
            headers, body = host.answer(**json.loads(line))
            signal.alarm(0)
            refusal = host.refusal and host.refusal.message
            head = json.dumps({"headers": headers, "saves": host.saves, "refusal": refusal, "length": len(body)})
            answers.write(b"%s\n%s" % (head.encode(), body))
            answers.flush()


if __name__ == "__main__":
    main()
