-- From version 1 to version 2. An article's JSON may now also have `first_seen` and `changed`.

-- Pages that were kept until the topic's keywords or scope changed. They return if those do.
CREATE TABLE articles_aside (
    topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
    url TEXT NOT NULL,
    article BLOB NOT NULL,
    UNIQUE (topic, url)
);

-- What each page said in the unfinished round, in order of rowid. Empty between rounds.
CREATE TABLE answers (
    topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
    url TEXT NOT NULL,
    host TEXT NOT NULL,
    gist TEXT,                  -- NULL for a kept page that says much what it said before
    is_kept INTEGER NOT NULL,
    former BLOB,                -- the article that this answer took the place of
    UNIQUE (topic, url)
);

-- Version 1 indexed URLs with their credentials, and joined short notices into one story.
UPDATE topics SET changes = changes + 1;
