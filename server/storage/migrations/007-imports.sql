-- Each import that stands or was taken back.
CREATE TABLE imports (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    collection    TEXT NOT NULL,
    time          REAL NOT NULL,
    author        TEXT NOT NULL,
    files         TEXT NOT NULL,              -- JSON: what the lead called them
    system        TEXT NOT NULL,              -- whose predictions it brought; empty for an import of documents
    documents     INTEGER NOT NULL,           -- how many it added, updated or made predictions for; 0 if it failed
    configuration TEXT NOT NULL,              -- JSON: the .conf files that it changed -> [before, after]
    taken_back    INTEGER NOT NULL DEFAULT 0
);

-- Bare text is imported without entering `documents`, so these are known by their name and their text.
CREATE TABLE imported_documents (
    import          INTEGER NOT NULL REFERENCES imports,
    name            TEXT NOT NULL,
    digest          TEXT NOT NULL,            -- of the text as the import left it
    work            TEXT NOT NULL,            -- a digest of the human annotations as the import left them
    old_text        TEXT,                     -- of a document that it updated
    old_annotations BLOB,
    old_records     BLOB,
    taken_back      INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (import, name)
);

-- Another system's predictions, which are offered beside our own suggestions.
CREATE TABLE predictions (
    import   INTEGER NOT NULL REFERENCES imports,
    document INTEGER NOT NULL REFERENCES documents,
    text     TEXT NOT NULL,                   -- that the offsets are in
    spans    TEXT NOT NULL,                   -- JSON: [start, end, type, confidence], with 0 where none was given
    PRIMARY KEY (document, import)
);
