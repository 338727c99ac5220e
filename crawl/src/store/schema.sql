-- The topic database, version 1. A new one is made by this file and each migration after it.
-- Moments are microseconds since the Unix epoch. A blob is JSON compressed with zstd.

CREATE TABLE topics (
    id INTEGER PRIMARY KEY AUTOINCREMENT,   -- never reused: it names the topic's directory
    name TEXT UNIQUE,                       -- NULL while the topic is being removed
    settings TEXT NOT NULL,                 -- JSON
    revision INTEGER NOT NULL DEFAULT 1,    -- counts changes to the definition
    restart INTEGER NOT NULL DEFAULT 1,     -- what to collect has changed since the last round began
    stage TEXT NOT NULL DEFAULT 'idle',     -- idle, crawling or indexing; a kill leaves it as it was
    started INTEGER,                        -- of the latest round
    ended INTEGER,                          -- of the latest crawl that ended
    round TEXT NOT NULL DEFAULT '{}',       -- JSON: the latest round's counts
    failure TEXT,                           -- why the latest run failed
    changes INTEGER NOT NULL DEFAULT 1,     -- counts changes that the index must reflect
    indexed_changes INTEGER NOT NULL DEFAULT 0,
    warc_number INTEGER NOT NULL DEFAULT 0, -- the latest WARC file,
    warc_length INTEGER NOT NULL DEFAULT 0  -- and how much of it is committed
);

-- Apart from the topic's row, which is rewritten for every page: dictionaries are large.
CREATE TABLE analyzers (
    topic INTEGER PRIMARY KEY REFERENCES topics ON DELETE CASCADE,
    name TEXT NOT NULL,
    config BLOB NOT NULL
);

-- Every URL that the unfinished round has met. Empty between rounds.
CREATE TABLE frontier (
    topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
    url TEXT NOT NULL,
    host TEXT NOT NULL,
    shape INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued',
    depth INTEGER NOT NULL,
    hops INTEGER NOT NULL,
    priority REAL NOT NULL,
    echo INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    UNIQUE (topic, url)
);
CREATE INDEX frontier_queue ON frontier (topic, host, priority DESC) WHERE state = 'queued';
CREATE INDEX frontier_shapes ON frontier (topic, shape, state);

-- What a conditional request needs, for pages on and off the topic.
CREATE TABLE pages (
    topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
    url TEXT NOT NULL,
    checked INTEGER NOT NULL,
    etag TEXT,
    last_modified TEXT,
    links BLOB NOT NULL,
    UNIQUE (topic, url)
);

-- The kept pages' titles and texts, from which the index is built.
CREATE TABLE articles (
    topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
    url TEXT NOT NULL,
    article BLOB NOT NULL,
    UNIQUE (topic, url)
);

-- What ranking knows of each indexed page. Replaced whole after each commit of the index.
CREATE TABLE signals (
    topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
    url TEXT NOT NULL,
    keywords REAL NOT NULL,
    story INTEGER NOT NULL,
    copies INTEGER NOT NULL,
    sites INTEGER NOT NULL,
    PRIMARY KEY (topic, url)
) WITHOUT ROWID;

-- Shared by all topics and processes, so that the delay holds between them and across a restart.
CREATE TABLE hosts (
    host TEXT PRIMARY KEY,
    not_before INTEGER NOT NULL
) WITHOUT ROWID;
