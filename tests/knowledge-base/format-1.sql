-- A knowledge base of format 1, as sqlite3's .dump writes it. format-1.toml is its export.
PRAGMA application_id = 1396788823;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE document (
        id   INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        text TEXT NOT NULL
    ) STRICT;
INSERT INTO document VALUES(1,'ours.toml',replace('[[rule]]\nid = ''no-aix''\nseverity = ''error''\nfor = ''host''\nwhen = "os == ''AIX''"\n','\n',char(10)));
INSERT INTO document VALUES(2,'learned-host-plan9.toml',replace('[[rule]]\nid = "learned-host-plan9"\nreason = ''Hosts in this state are named in reports of "stalls".''\ntitle = "Avoid any host with os Plan9"\ncategory = "cartesian"\nfor = "host"\navoid = { os = "Plan9" }\nmessage = "has os {os}"\nfix = "Change one of the things that this rule names, or retire the rule if its evidence does not hold here."\n','\n',char(10)));
CREATE TABLE practice (
        id         TEXT PRIMARY KEY,
        origin     TEXT NOT NULL CHECK (origin IN ('shipped', 'site', 'learned')),
        status     TEXT NOT NULL CHECK (status IN ('proposed', 'accepted', 'retired')),
        document   INTEGER REFERENCES document (id),
        changed_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        CHECK ((document IS NULL) = (origin = 'shipped'))
    ) STRICT;
INSERT INTO practice VALUES('no-aix','site','accepted',1,'2027-01-04T21:05:26Z');
INSERT INTO practice VALUES('alias-unused','shipped','retired',NULL,'2027-01-04T21:05:27Z');
INSERT INTO practice VALUES('learned-host-plan9','learned','proposed',2,'2027-01-04T21:05:27Z');
CREATE TABLE evidence (
        id               INTEGER PRIMARY KEY,
        practice         TEXT NOT NULL,
        source           TEXT NOT NULL,
        generator        TEXT NOT NULL,
        problem          TEXT NOT NULL,
        sites            INTEGER NOT NULL,
        held_out_reports INTEGER NOT NULL,
        held_out_flagged INTEGER NOT NULL,
        held_out_named   INTEGER NOT NULL,
        held_out_both    INTEGER NOT NULL,
        learned_at       TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        UNIQUE (practice, source)
    ) STRICT;
INSERT INTO evidence VALUES(1,'learned-host-plan9','reports.csv','likelihood','stalls',8,2,7,7,7,'2027-01-04T21:05:27Z');
CREATE TABLE evidence_report (
        evidence INTEGER NOT NULL REFERENCES evidence (id) ON DELETE CASCADE,
        role     TEXT NOT NULL CHECK (role IN ('explained', 'counter-example')),
        report   TEXT NOT NULL,
        hosts    TEXT NOT NULL
    ) STRICT;
INSERT INTO evidence_report VALUES(1,'explained','R1','h11, h3, h7');
INSERT INTO evidence_report VALUES(1,'explained','R2','h10, h2, h6');
INSERT INTO evidence_report VALUES(1,'explained','R3','h1, h13, h5, h9');
INSERT INTO evidence_report VALUES(1,'explained','R4','h0, h12, h4, h8');
INSERT INTO evidence_report VALUES(1,'explained','R5','h11, h15, h3, h7');
INSERT INTO evidence_report VALUES(1,'explained','R6','h10, h14, h2, h6');
INSERT INTO evidence_report VALUES(1,'explained','R7','h1, h13, h17, h5, h9');
INSERT INTO evidence_report VALUES(1,'explained','R8','h0, h12, h16, h4, h8');
CREATE TABLE symptom (
        id     INTEGER PRIMARY KEY AUTOINCREMENT,
        cause  TEXT NOT NULL,
        fix    TEXT NOT NULL,
        status TEXT NOT NULL CHECK (status IN ('proposed', 'accepted'))
    ) STRICT;
INSERT INTO symptom VALUES(1,'Failing SFP',replace('Replace it\nClean it','\n',char(10)),'accepted');
INSERT INTO symptom VALUES(3,'State 1 of weekday, marked by esx12/write_ms','','proposed');
CREATE TABLE symptom_key (
        kind    TEXT NOT NULL CHECK (kind IN ('cause', 'tag')),
        key     TEXT NOT NULL,
        symptom INTEGER NOT NULL REFERENCES symptom (id) ON DELETE CASCADE,
        PRIMARY KEY (kind, key)
    ) STRICT, WITHOUT ROWID;
INSERT INTO symptom_key VALUES('cause','dirty optic',1);
INSERT INTO symptom_key VALUES('cause','failing sfp',1);
INSERT INTO symptom_key VALUES('tag','6d6a55012ceee870',1);
INSERT INTO symptom_key VALUES('tag','a692a9d85ed043be',1);
INSERT INTO symptom_key VALUES('cause','state 1 of weekday, marked by esx12/write_ms',3);
INSERT INTO symptom_key VALUES('tag','10326c8bce701e84',3);
CREATE TABLE configuration (
        id       INTEGER PRIMARY KEY,
        digest   TEXT NOT NULL UNIQUE,
        snapshot TEXT NOT NULL
    ) STRICT;
INSERT INTO configuration VALUES(1,'618dcbbef83052109e2fde0fc7159c69',replace('{\n"host":[\n{"id":"db07","os":"Linux","_file":"site/host.csv","_line":2},\n{"id":"db08","os":"AIX","_file":"site/host.csv","_line":3}],\n"conflict":[],\n"coverage":[],\n"understood":[\n{"what":"table host","file":"site/host.csv","line":1}],\n"unread":[],\n"assumption":[],\n"schema":[]}\n','\n',char(10)));
CREATE TABLE incident (
        id            INTEGER PRIMARY KEY AUTOINCREMENT,
        symptom       INTEGER NOT NULL REFERENCES symptom (id) ON DELETE CASCADE,
        fingerprint   TEXT NOT NULL,
        began         REAL,
        seconds       REAL CHECK (seconds >= 0),
        recorded_at   TEXT NOT NULL,
        time          REAL NOT NULL, -- when it began, else when it was recorded
        source        TEXT NOT NULL,
        configuration INTEGER REFERENCES configuration (id),
        UNIQUE (fingerprint, symptom)
    ) STRICT;
INSERT INTO incident VALUES(1,1,'2cd3e4afd0595c88ae0ee506c5474001',1709288400.0,300.0,'2027-01-04T21:05:26Z',1709288400.0,'m.csv',1);
INSERT INTO incident VALUES(2,1,'9425e5cf603a5e259580752816644986',1709374800.0,300.0,'2027-01-04T21:05:26Z',1709374800.0,'m.csv',NULL);
INSERT INTO incident VALUES(3,3,'51fb1069dadf57a89391a475d6672774',1709461200.0,300.0,'2027-01-04T21:05:26Z',1709461200.0,'m.csv',NULL);
CREATE TABLE observation (
        incident INTEGER PRIMARY KEY REFERENCES incident (id) ON DELETE CASCADE,
        bytes    BLOB NOT NULL
    ) STRICT;
INSERT INTO observation VALUES(1,X'0100000032000000000096c400808ec4000087c400007fc4000070c4000061c4000052c4000043c4000034c4000025c4000016c4000007c40000f0c30000d2c30000b4c3000096c3000070c3000034c30000f0c2000070c200000000000070420000f042000034430000704300000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803f0000803f0000803f0000803f0000803f02000000030000007377310a0000006372635f6572726f72731900000000002041000030410000404100002041000030410000404100002041000030410000404100002041000030410000404100002041000030410000404100002041000030410000404100002041000030410000b8420000b4420000b6420000b8420000b442000000000400000063616c6d04000000696f7073190000000000fa430080fc430080fb430080fa430000fd430000fc430000fb430000fa430080fc430080fb430080fa430000fd430000fc430000fb430000fa430080fc430080fb430080fa430000fd430000fc430000fb430000fa430080fc430080fb430080fa4300000000010000000400000063616c6d03000000737731ec2ef949');
INSERT INTO observation VALUES(2,X'0100000032000000000096c400808ec4000087c400007fc4000070c4000061c4000052c4000043c4000034c4000025c4000016c4000007c40000f0c30000d2c30000b4c3000096c3000070c3000034c30000f0c2000070c200000000000070420000f042000034430000704300000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803f0000803f0000803f0000803f0000803f02000000030000007377310a0000006372635f6572726f72731900000000002041000030410000404100002041000030410000404100002041000030410000404100002041000030410000404100002041000030410000404100002041000030410000404100002041000030410000b8420000b4420000b6420000b8420000b442000000000400000063616c6d04000000696f7073190000000000fa430080fc430080fb430080fa430000fd430000fc430000fb430000fa430080fc430080fb430080fa430000fd430000fc430000fb430000fa430080fc430080fb430080fa430000fd430000fc430000fb430000fa430080fc430080fb430080fa43000000000000000018c55626');
INSERT INTO observation VALUES(3,X'0100000032000000000096c400808ec4000087c400007fc4000070c4000061c4000052c4000043c4000034c4000025c4000016c4000007c40000f0c30000d2c30000b4c3000096c3000070c3000034c30000f0c2000070c200000000000070420000f042000034430000704300000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803f0000803f0000803f0000803f0000803f020000000500000065737831320800000077726974655f6d731900000000002041000030410000404100002041000030410000404100002041000030410000404100002041000030410000404100002041000030410000404100002041000030410000404100002041000030410000b8420000b4420000b6420000b8420000b442000000000400000063616c6d04000000696f7073190000000000fa430080fc430080fb430080fa430000fd430000fc430000fb430000fa430080fc430080fb430080fa430000fd430000fc430000fb430000fa430080fc430080fb430080fa430000fd430000fc430000fb430000fa430080fc430080fb430080fa430000000000000000b194aa9d');
CREATE TABLE signature (
        incident INTEGER PRIMARY KEY REFERENCES incident (id) ON DELETE CASCADE,
        symptom  INTEGER NOT NULL,
        scheme   TEXT NOT NULL,
        bytes    BLOB NOT NULL
    ) STRICT;
INSERT INTO signature VALUES(1,1,'superseded',X'00');
INSERT INTO signature VALUES(2,1,'superseded',X'00');
INSERT INTO signature VALUES(3,3,'superseded',X'00');
CREATE TABLE marker (
        incident  INTEGER NOT NULL REFERENCES incident (id) ON DELETE CASCADE,
        rank      INTEGER NOT NULL,
        component TEXT NOT NULL,
        metric    TEXT NOT NULL,
        PRIMARY KEY (incident, rank)
    ) STRICT, WITHOUT ROWID;
INSERT INTO marker VALUES(1,1,'sw1','crc_errors');
INSERT INTO marker VALUES(2,1,'sw1','crc_errors');
INSERT INTO marker VALUES(3,1,'esx12','write_ms');
CREATE TABLE victim (
        incident INTEGER NOT NULL REFERENCES incident (id) ON DELETE CASCADE,
        entity   TEXT NOT NULL,
        PRIMARY KEY (incident, entity)
    ) STRICT, WITHOUT ROWID;
INSERT INTO victim VALUES(1,'host:db07');
CREATE TABLE baseline (
        name     TEXT NOT NULL,
        state    INTEGER NOT NULL,
        saved_at TEXT NOT NULL,
        bytes    BLOB NOT NULL,
        PRIMARY KEY (name, state)
    ) STRICT;
INSERT INTO baseline VALUES('weekday',1,'2027-01-04T21:05:26Z',X'010000002800000000000000000070420000f0420000344300007043000096430000b4430000d2430000f043000007440000164400002544000034440000434400005244000061440000704400007f440000874400808e440000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000500000065737831320800000077726974655f6d73140000000000204100003041000040410000204100003041000040410000204100003041000040410000204100003041000040410000204100003041000040410000204100003041000040410000204100003041000000000400000063616c6d04000000696f7073140000000000fa430080fc430080fb430080fa430000fd430000fc430000fb430000fa430080fc430080fb430080fa430000fd430000fc430000fb430000fa430080fc430080fb430080fa430000fd430000fc430000000000000000d52b9d06');
CREATE TABLE secret (key TEXT NOT NULL) STRICT;
INSERT INTO secret VALUES('6f191175506e230c991e943127d16978');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('symptom',3);
INSERT INTO sqlite_sequence VALUES('incident',3);
CREATE INDEX evidence_report_by_evidence ON evidence_report (evidence);
CREATE INDEX symptom_key_by_symptom ON symptom_key (symptom);
CREATE INDEX incident_by_symptom ON incident (symptom, time, seconds);
CREATE INDEX incident_by_configuration ON incident (configuration)
        WHERE configuration IS NOT NULL;
CREATE VIEW incidents AS
        SELECT incident.id, symptom, cause,
               strftime('%Y-%m-%dT%H:%M:%SZ', time, 'unixepoch') AS time,
               strftime('%Y-%m-%dT%H:%M:%SZ', began, 'unixepoch') AS began,
               seconds, recorded_at, source, configuration IS NOT NULL AS has_configuration
        FROM incident JOIN symptom ON symptom.id = symptom;
CREATE VIEW symptoms AS
        SELECT symptom.id, cause, fix, status, count(*) AS seen, sum(seconds) AS seconds_lost,
               strftime('%Y-%m-%dT%H:%M:%SZ', min(time), 'unixepoch') AS first_seen,
               strftime('%Y-%m-%dT%H:%M:%SZ', max(time), 'unixepoch') AS last_seen
        FROM symptom JOIN incident ON symptom = symptom.id GROUP BY symptom.id;
CREATE VIEW markers AS SELECT incident, rank, component, metric FROM marker;
CREATE VIEW victims AS SELECT incident, entity FROM victim;
CREATE VIEW baselines AS SELECT name, count(*) AS states, saved_at FROM baseline GROUP BY name;
CREATE VIEW practices AS
        SELECT practice.id, origin, status, changed_at, name AS file, text
        FROM practice LEFT JOIN document ON document.id = document;
COMMIT;
