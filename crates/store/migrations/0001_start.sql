-- Times are seconds since 1970. JSON is kept as text, exactly as it was written.

CREATE TABLE revisions (
    document_id TEXT NOT NULL,
    number BIGINT NOT NULL,
    source TEXT NOT NULL,
    base TEXT NOT NULL,
    pins TEXT NOT NULL,
    note TEXT,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (document_id, number)
);

CREATE TABLE media (
    name TEXT NOT NULL PRIMARY KEY,
    content TEXT NOT NULL,
    about TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE assets (
    id TEXT NOT NULL PRIMARY KEY,
    document_id TEXT,
    revision BIGINT,
    job TEXT NOT NULL,
    about TEXT NOT NULL,
    path TEXT NOT NULL,
    status TEXT NOT NULL,
    progress DOUBLE PRECISION NOT NULL DEFAULT 0,
    attempts BIGINT NOT NULL DEFAULT 0,
    content TEXT,
    error TEXT,
    created_at BIGINT NOT NULL
);

CREATE INDEX assets_by_status ON assets (status);
CREATE INDEX assets_by_document ON assets (document_id);
