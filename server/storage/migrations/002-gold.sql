-- Why a document is not gold (see `gold.py`); NULL if it is.
ALTER TABLE documents ADD COLUMN exclusion TEXT DEFAULT 'not_done';
-- The digest of the text that a person vouched for with Done; empty once the document is reopened.
ALTER TABLE documents ADD COLUMN done_digest TEXT NOT NULL DEFAULT '';

UPDATE documents SET done_digest = digest, exclusion = NULL WHERE done;
-- So that every file is read again, and judged.
UPDATE documents SET signature = 'changed' WHERE signature != '';
