"""Word clusters as they are stored beside a collection's lists. Using them needs neither gensim nor scikit-learn."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from mongolian.orthography.spelling import fold
from ner.errors import UserError
from ner.messages import Message
from ner.runtime.files import write_atomically

FILE = "clusters.json"
#: Format 1 has the keys that went by letters, which are spellings too.
FORMAT = 2


@dataclass(frozen=True)
class Clusters:
    """For each clustering, such as `W2V100` or `LDA200`, the cluster of each word by key. All have the same words."""

    classes: dict[str, dict[str, int]] = field(default_factory=dict)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self._to_bytes()).hexdigest()

    def only(self, names: Collection[str]) -> "Clusters":
        return Clusters({name: classes for name, classes in self.classes.items() if name in names})

    def save(self, folder: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / FILE, self._to_bytes())
        return folder / FILE

    @classmethod
    def load(cls, folder: Path | None) -> "Clusters":
        """The clusters in a folder of lists, or none."""
        if not folder or not (path := folder / FILE).exists():
            return cls()
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] not in (1, FORMAT):
                raise UserError(
                    "%(path)s comes from another version of brat-assist.",
                    path=path,
                    terminal="Run `brat-assist clusters` again.",
                    page=Message("Remove it, or have the clusters built again."),
                )
            words = stored["words"] if stored["format"] == FORMAT else list(map(fold, stored["words"]))
            return cls({name: dict(zip(words, ids, strict=True)) for name, ids in stored["clusters"].items()})
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise UserError(
                "%(path)s is damaged.",
                path=path,
                terminal="Run `brat-assist clusters` again, or remove it.",
                page=Message("Remove it, or have the clusters built again."),
            ) from None

    def _to_bytes(self) -> bytes:
        words = list(next(iter(self.classes.values()), ()))
        clusters = {name: [classes[word] for word in words] for name, classes in self.classes.items()}
        return json.dumps({"format": FORMAT, "words": words, "clusters": clusters}, ensure_ascii=False).encode()
