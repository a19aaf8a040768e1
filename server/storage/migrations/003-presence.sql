-- Whether a document's files are `present`, `missing` or `unreadable`. From here on, `signature` holds only what the
-- files were like when last read, and is empty when they must be read again.
ALTER TABLE documents ADD COLUMN presence TEXT NOT NULL DEFAULT 'missing';

-- Reading every file again also stores its problems as messages with parameters.
UPDATE documents SET presence = 'present', signature = '' WHERE signature != '';

ALTER TABLE contents RENAME COLUMN offers TO suggestions;

-- A refusal is a message, in JSON.
UPDATE models SET refusal = json_quote(refusal) WHERE refusal != '';
