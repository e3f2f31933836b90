-- Times are seconds since 1970 in UTC.

CREATE TABLE desktops (
  id INTEGER PRIMARY KEY,
  uuid TEXT UNIQUE,  -- null for one known only from an import, until the hypervisor shows one of that name
  name TEXT NOT NULL,
  asleep_since INTEGER,  -- written before Rouse stops it
  saved_stamp TEXT NOT NULL DEFAULT '',  -- its disks and definition as they were after the save
  shut_down_by_user INTEGER NOT NULL DEFAULT 0,
  wake_requested_at INTEGER,
  held_until INTEGER,
  hold_note TEXT NOT NULL DEFAULT '',
  proven_sources INTEGER NOT NULL DEFAULT 0  -- one bit for each source that has seen a user on it
);
CREATE INDEX desktops_by_name ON desktops (name COLLATE NOCASE);

CREATE TABLE sessions (
  desktop INTEGER NOT NULL,
  logon INTEGER NOT NULL,
  user TEXT NOT NULL,
  logoff INTEGER NOT NULL,
  ended_by INTEGER NOT NULL,  -- 0 logoff, 1 disconnect, 2 not seen: `logoff` is when the user was last known there
  PRIMARY KEY (desktop, logon, user)
) WITHOUT ROWID;

-- The 48 half-hour slots of a day in UTC, one bit each, from midnight at bit 0.
CREATE TABLE slots (
  desktop INTEGER NOT NULL,
  day INTEGER NOT NULL,  -- since 1970
  observed INTEGER NOT NULL,
  logged_on INTEGER NOT NULL,
  PRIMARY KEY (desktop, day)
) WITHOUT ROWID;

-- When each desktop slept, or in observe mode would have, for the last day's timeline.
CREATE TABLE naps (
  desktop INTEGER NOT NULL,
  began INTEGER NOT NULL,
  ended INTEGER NOT NULL,
  PRIMARY KEY (desktop, began)
) WITHOUT ROWID;

CREATE TABLE models (name TEXT PRIMARY KEY, crc32 INTEGER NOT NULL, bytes BLOB NOT NULL);

CREATE TABLE journal (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  at INTEGER NOT NULL,
  desktop INTEGER,  -- null for the host's own events
  kind TEXT NOT NULL,
  text TEXT NOT NULL  -- never holds a user's name
);
CREATE INDEX journal_by_desktop ON journal (desktop, id);

-- Where the host's desktop time went, and how many logons it had.
CREATE TABLE ledger (
  day INTEGER NOT NULL,
  mode TEXT NOT NULL,
  item TEXT NOT NULL,
  amount REAL NOT NULL,
  PRIMARY KEY (day, mode, item)
) WITHOUT ROWID;

CREATE TABLE flags (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
