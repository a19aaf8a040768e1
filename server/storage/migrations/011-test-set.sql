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
