CREATE TABLE brand_kits (
    name TEXT NOT NULL PRIMARY KEY,
    kit TEXT NOT NULL,
    updated_at BIGINT NOT NULL
);
