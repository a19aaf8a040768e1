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
