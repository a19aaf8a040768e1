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
