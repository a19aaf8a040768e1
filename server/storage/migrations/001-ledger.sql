-- The ledger of 0.1.0. Times are seconds since 1970; an empty author is somebody unknown, or the sidecar.

CREATE TABLE IF NOT EXISTS documents (
    id         INTEGER PRIMARY KEY,
    collection TEXT NOT NULL,
    name       TEXT NOT NULL,
    signature  TEXT NOT NULL DEFAULT '',      -- of the files when last read; empty while they are gone
    version    INTEGER NOT NULL DEFAULT 0,    -- grows whenever the text or the human work changes
    done       INTEGER NOT NULL DEFAULT 0,
    reviewable INTEGER NOT NULL DEFAULT 0,    -- it can be read, and is more than the source side of a pair
    spans      INTEGER NOT NULL DEFAULT 0,    -- human spans on the target side
    pending    INTEGER NOT NULL DEFAULT 0,    -- suggestions on the target side
    unsure     INTEGER NOT NULL DEFAULT 0,
    rank       INTEGER,                       -- 0 is the most useful to annotate next
    opened_at  REAL NOT NULL DEFAULT 0,
    opened_by  TEXT NOT NULL DEFAULT '',
    lost       INTEGER,                       -- the snapshot that holds human work which has vanished from the file
    problems   TEXT NOT NULL DEFAULT '[]',    -- JSON: [suffix, line, message]
    digest     TEXT NOT NULL DEFAULT '',      -- of the text
    revision   INTEGER NOT NULL DEFAULT 0,    -- the highest that we ever stamped or saw
    next_id    INTEGER NOT NULL DEFAULT 0,
    UNIQUE (collection, name)
);
CREATE INDEX IF NOT EXISTS documents_by_digest ON documents (digest);

-- Apart from `documents`, so that listing those stays quick.
CREATE TABLE IF NOT EXISTS contents (
    id        INTEGER PRIMARY KEY REFERENCES documents,
    content   BLOB NOT NULL DEFAULT x'',      -- the .ann as last seen
    offers    TEXT NOT NULL DEFAULT '{}',     -- JSON: ID -> the suggestion made under it
    unmatched TEXT NOT NULL DEFAULT '[]',     -- JSON: source spans with no counterpart
    intended  BLOB,                           -- an .ann that is being written, until it is confirmed
    intention TEXT                            -- JSON: why, and the offers that go with it
);

-- Wordings that a document has had, so that offsets into an old one can be moved.
CREATE TABLE IF NOT EXISTS texts (
    id       INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    digest   TEXT NOT NULL,
    content  BLOB NOT NULL,                   -- zlib
    UNIQUE (document, digest)
);

-- Each change that was not a model's, and the .ann after it.
CREATE TABLE IF NOT EXISTS snapshots (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents,
    action   TEXT NOT NULL,                   -- shared by all that is undone as one step
    time     REAL NOT NULL,
    author   TEXT NOT NULL,
    cause    TEXT NOT NULL,
    revision INTEGER NOT NULL,                -- the document's at the time
    undone   INTEGER NOT NULL DEFAULT 0,      -- the snapshot that took it back
    removed  BLOB NOT NULL,                   -- the lines that the change took out
    added    BLOB NOT NULL,                   -- and put in
    content  BLOB                             -- zlib; NULL once it is thinned out
);
CREATE INDEX IF NOT EXISTS snapshots_by_document ON snapshots (document);
CREATE INDEX IF NOT EXISTS snapshots_by_action ON snapshots (action);

CREATE TABLE IF NOT EXISTS decisions (
    id        INTEGER PRIMARY KEY,
    document  INTEGER NOT NULL REFERENCES documents,
    snapshot  INTEGER NOT NULL REFERENCES snapshots,
    time      REAL NOT NULL,
    author    TEXT NOT NULL,
    bulk      INTEGER NOT NULL,               -- one of several that were decided at once
    undone    INTEGER NOT NULL DEFAULT 0,     -- the snapshot that took it back
    kind      TEXT NOT NULL,                  -- accepted, corrected, rejected or added
    suggested INTEGER NOT NULL,               -- about a suggestion, and not a human span
    entity    TEXT NOT NULL,                  -- its ID in the .ann
    start     INTEGER NOT NULL,               -- the span before a correction or rejection, else the new one
    end       INTEGER NOT NULL,
    type      TEXT NOT NULL,
    words     TEXT NOT NULL,
    digest    TEXT NOT NULL                   -- of the text that the offsets are in
);
CREATE INDEX IF NOT EXISTS decisions_by_document ON decisions (document);

CREATE TABLE IF NOT EXISTS models (
    id         INTEGER PRIMARY KEY,
    collection TEXT NOT NULL,
    version    INTEGER NOT NULL,
    time       REAL NOT NULL,
    seconds    REAL NOT NULL,
    full       INTEGER NOT NULL,
    learnt     TEXT NOT NULL,                 -- JSON: the IDs of the done documents
    basis      TEXT NOT NULL,                 -- a digest of the documents and the setup
    refusal    TEXT NOT NULL,                 -- why it was not put into service
    in_service INTEGER NOT NULL DEFAULT 0,
    UNIQUE (collection, version)
);

-- How the model of the day did on a done document, before learning it.
CREATE TABLE IF NOT EXISTS trials (
    id       INTEGER PRIMARY KEY,
    document INTEGER NOT NULL UNIQUE REFERENCES documents,
    model    INTEGER NOT NULL,                -- its version; 0 for none
    blind    INTEGER NOT NULL,                -- the annotator saw no suggestions
    scores   TEXT NOT NULL                    -- JSON: type -> [right, offered, wanted]
);

-- Source-side names to which the lead has given a type; an empty type says it is no name.
CREATE TABLE IF NOT EXISTS names (
    collection TEXT NOT NULL,
    name       TEXT NOT NULL,
    type       TEXT NOT NULL,
    PRIMARY KEY (collection, name)
);

-- Source spans of which an annotator has said that the translation does not name them.
CREATE TABLE IF NOT EXISTS dismissed_hints (
    document INTEGER NOT NULL REFERENCES documents,
    start    INTEGER NOT NULL,                -- in the text that holds the source side
    end      INTEGER NOT NULL,
    step     TEXT NOT NULL,                   -- the action whose undoing brings the hint back
    PRIMARY KEY (document, start, end)
);

-- Steps of the plugin that changed no file, and so have no snapshot to say that they were taken.
CREATE TABLE IF NOT EXISTS idle_steps (
    step     TEXT NOT NULL,
    document INTEGER NOT NULL REFERENCES documents,
    PRIMARY KEY (step, document)
);
