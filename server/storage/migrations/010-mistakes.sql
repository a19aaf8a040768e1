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
