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
