"""The tables of the case store. Any change to them, or to what they hold, takes a new version."""

VERSION = 1
APPLICATION_ID = int.from_bytes(b"WRST")

# Times are ISO 8601 in UTC. AUTOINCREMENT keeps an erased row's number from being used again.
TABLES = (
    """CREATE TABLE cases (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        token TEXT NOT NULL,  -- random; lets a withdrawal be recognised in a backup
        study_id TEXT NOT NULL,
        study_key TEXT NOT NULL UNIQUE,
        injured TEXT NOT NULL CHECK (injured IN ('left', 'right')),
        outcome TEXT CHECK (outcome IN ('fracture', 'no fracture seen', 'uncertain', 'not imaged')),
        outcome_note TEXT NOT NULL DEFAULT '',
        age_years REAL, sex TEXT, hours_since_injury REAL, ice INTEGER, analgesia INTEGER,
        room_c REAL,
        exam_id INTEGER  -- the one that stands for the child in lists and in training
    )""",
    """CREATE TABLE views (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
        file_sha256 TEXT,
        picture_sha256 TEXT NOT NULL,
        content_sha256 TEXT NOT NULL,
        header TEXT NOT NULL,
        arrays BLOB NOT NULL
    )""",
    """CREATE TABLE exams (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
        saved_at TEXT NOT NULL, saved_by TEXT NOT NULL, software TEXT NOT NULL,
        injured TEXT NOT NULL,
        simulated INTEGER NOT NULL,
        recipe TEXT NOT NULL,
        difference_c REAL, wrist_width_px REAL,
        score_id INTEGER,  -- the score as first given
        features TEXT,
        setup TEXT NOT NULL  -- the views, regions and sides, which remake the exam
    )""",
    """CREATE TABLE scores (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        exam_id INTEGER NOT NULL REFERENCES exams ON DELETE CASCADE,
        model_id INTEGER NOT NULL REFERENCES models,
        scored_at TEXT NOT NULL, scored_by TEXT NOT NULL,
        score REAL, low REAL, high REAL,
        code TEXT, reason TEXT, remedy TEXT,
        UNIQUE (exam_id, model_id)
    )""",
    """CREATE TABLE models (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        fingerprint TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL, trained_on TEXT NOT NULL, demonstration INTEGER NOT NULL,
        added_at TEXT NOT NULL, added_by TEXT NOT NULL,
        listed INTEGER NOT NULL DEFAULT 0,  -- otherwise it is kept only to remake its scores
        content TEXT NOT NULL
    )""",
    """CREATE TABLE activations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        model_id INTEGER REFERENCES models,  -- NULL is the embedded demonstration
        at TEXT NOT NULL, who TEXT NOT NULL,
        previous_id INTEGER REFERENCES activations  -- where going back leads
    )""",
    """CREATE TABLE log (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        case_id INTEGER REFERENCES cases ON DELETE CASCADE,
        at TEXT NOT NULL, who TEXT NOT NULL, what TEXT NOT NULL
    )""",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL)",
    "CREATE TABLE withdrawn (token TEXT PRIMARY KEY)",
    "CREATE INDEX views_by_case ON views (case_id)",
    "CREATE INDEX views_by_file ON views (file_sha256)",
    "CREATE INDEX views_by_picture ON views (picture_sha256)",
    "CREATE INDEX exams_by_case ON exams (case_id)",
    "CREATE INDEX log_by_case ON log (case_id)",
)
