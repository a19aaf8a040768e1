-- Format 2, of release 0.2.0.

-- Why a document is not gold (see `gold.py`); NULL if it is.
ALTER TABLE documents ADD COLUMN exclusion TEXT DEFAULT 'not_done';
-- The digest of the text that a person vouched for with Done; empty once the document is reopened.
ALTER TABLE documents ADD COLUMN done_digest TEXT NOT NULL DEFAULT '';

UPDATE documents SET done_digest = digest, exclusion = NULL WHERE done;

-- Whether a document's files are `present`, `missing` or `unreadable`. From here on, `signature` holds only what the
-- files were like when last read, and is empty when they must be read again.
ALTER TABLE documents ADD COLUMN presence TEXT NOT NULL DEFAULT 'missing';

-- Every file is read again, to judge whether it is gold and to store its problems as messages with parameters.
UPDATE documents SET presence = 'present', signature = '' WHERE signature != '';

ALTER TABLE contents RENAME COLUMN offers TO suggestions;

-- A refusal is a message, in JSON.
UPDATE models SET refusal = json_quote(refusal) WHERE refusal != '';

-- What people did, each with one author. Its changes are the snapshots and hints that carry its ID.
CREATE TABLE steps (
    position    INTEGER PRIMARY KEY AUTOINCREMENT,  -- renewed when it is undone or redone
    id          TEXT NOT NULL UNIQUE,               -- the `action` of its snapshots
    collection  TEXT NOT NULL,
    author      TEXT NOT NULL,
    cause       TEXT NOT NULL,
    bulk        INTEGER NOT NULL DEFAULT 0,
    description TEXT NOT NULL DEFAULT '"an earlier step"',  -- a message, in JSON
    document    TEXT NOT NULL DEFAULT '',           -- the one in which it was taken, if any
    seen        TEXT NOT NULL DEFAULT '',           -- JSON: what its author's page showed
    complete    INTEGER NOT NULL DEFAULT 1,         -- 0 while it is applied, and after a refusal
    stacked     INTEGER NOT NULL DEFAULT 1,         -- whether its author's undo key reaches it
    undone_by   TEXT NOT NULL DEFAULT ''            -- the action that took it back, while it can be redone
);
CREATE INDEX steps_by_author ON steps (collection, author, stacked, position);
CREATE INDEX steps_to_redo ON steps (collection, author, position) WHERE undone_by != '';

INSERT INTO steps (id, collection, author, cause, document, stacked)
SELECT action, collection, author, cause, name, author != '' AND cause IN ('edit', 'review', 'done')
FROM (SELECT action, document, author, cause, min(id) AS first FROM snapshots GROUP BY action)
JOIN documents ON documents.id = document WHERE cause NOT IN ('found', 'lost') ORDER BY first;

INSERT OR IGNORE INTO steps (id, collection, author, cause, stacked)
SELECT step, collection, '', 'review', 0 FROM idle_steps JOIN documents ON documents.id = document;
DROP TABLE idle_steps;

-- 1 if the change made the document done, and -1 if it reopened it.
ALTER TABLE snapshots ADD COLUMN finished INTEGER NOT NULL DEFAULT 0;
-- The digests of the text before and after the change; empty where they are not known.
ALTER TABLE snapshots ADD COLUMN old_text TEXT NOT NULL DEFAULT '';
ALTER TABLE snapshots ADD COLUMN new_text TEXT NOT NULL DEFAULT '';
UPDATE snapshots SET finished = (cause = 'done') - (cause = 'reopen');

ALTER TABLE dismissed_hints ADD COLUMN undone INTEGER NOT NULL DEFAULT 0;
-- Of the text that its offsets are in; empty where that is not known.
ALTER TABLE dismissed_hints ADD COLUMN digest TEXT NOT NULL DEFAULT '';
CREATE INDEX dismissed_hints_by_step ON dismissed_hints (step);

-- When each person's page last showed a document.
CREATE TABLE viewers (
    document INTEGER NOT NULL REFERENCES documents,
    author   TEXT NOT NULL,
    time     REAL NOT NULL,
    PRIMARY KEY (document, author)
);

-- The model that new ones are judged against, and how many F1 points a model has lost since the best of all.
ALTER TABLE models ADD COLUMN is_best INTEGER NOT NULL DEFAULT 0;
ALTER TABLE models ADD COLUMN decline REAL NOT NULL DEFAULT 0;
-- Whether the lead ever rolled back to it, and whether that still holds.
ALTER TABLE models ADD COLUMN was_restored INTEGER NOT NULL DEFAULT 0;
ALTER TABLE models ADD COLUMN is_pinned INTEGER NOT NULL DEFAULT 0;
UPDATE models SET is_best = in_service;

-- What the model suggested, so that it can be scored again when the document's names change: JSON [start, end, type],
-- with the digest of the text and the version of the document that `scores` is true of. NULL in earlier trials.
ALTER TABLE trials ADD COLUMN predicted TEXT;
ALTER TABLE trials ADD COLUMN digest TEXT;
ALTER TABLE trials ADD COLUMN version INTEGER;

-- The snapshot up to which the lead has said that the removal of a document's names was meant.
CREATE TABLE accepted_removals (
    document INTEGER PRIMARY KEY REFERENCES documents,
    snapshot INTEGER NOT NULL
);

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

-- Documents that several people annotate, each in a copy.
CREATE TABLE shared_documents (
    document    INTEGER PRIMARY KEY REFERENCES documents,
    wanted      INTEGER NOT NULL,             -- how many finished sets the result is made from
    suggested   INTEGER NOT NULL,             -- whether the copies start with suggestions
    seed        BLOB NOT NULL,                -- the .ann that every copy starts as
    digest      TEXT NOT NULL,                -- of the text that the seed's offsets are in
    differences TEXT                          -- JSON: see `differences.py`; NULL until the sets are merged
);

CREATE TABLE annotation_sets (
    document  INTEGER NOT NULL REFERENCES shared_documents,
    annotator TEXT NOT NULL,
    copy      INTEGER NOT NULL UNIQUE REFERENCES documents,
    handed_on INTEGER NOT NULL DEFAULT 0,     -- 1 once somebody else may take its place
    merged    INTEGER,                        -- the copy's snapshot that the result takes account of
    PRIMARY KEY (document, annotator)
);

-- Whom the lead has given a document to.
CREATE TABLE assignments (
    document  INTEGER NOT NULL REFERENCES documents,
    annotator TEXT NOT NULL,
    PRIMARY KEY (document, annotator)
);

-- Places in done documents where a model that had not learnt the document disagreed with people.
CREATE TABLE likely_mistakes (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    document   INTEGER NOT NULL REFERENCES documents,
    digest     TEXT NOT NULL,                 -- of the text that the offsets are in
    marked     TEXT NOT NULL,                 -- JSON: [start, end, type] of people's spans there
    predicted  TEXT NOT NULL,                 -- and of the model's
    confidence REAL NOT NULL,
    kept       INTEGER NOT NULL DEFAULT 0,    -- the lead has said that people were right
    UNIQUE (document, digest, marked, predicted)
);

-- When each collection was last searched for them, and how many done documents it had.
CREATE TABLE mistake_searches (
    collection TEXT PRIMARY KEY,
    time       REAL NOT NULL,
    documents  INTEGER NOT NULL
);

-- The pinned test set: documents that no model learns from.
CREATE TABLE held_out (
    document INTEGER PRIMARY KEY REFERENCES documents,
    time     REAL NOT NULL
);

CREATE TABLE held_out_scores (
    collection TEXT NOT NULL,
    version    INTEGER NOT NULL,              -- of the model
    basis      TEXT NOT NULL,                 -- a digest of the test set and the setup that the scores are true of
    scores     TEXT NOT NULL,                 -- JSON: type -> [correct, predicted, gold]
    UNIQUE (collection, version) ON CONFLICT REPLACE
);
