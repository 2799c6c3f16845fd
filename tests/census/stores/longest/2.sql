-- A store of a search for long cycles. Never edit this file: every later release must open it.
PRAGMA application_id = 1970172516;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE chunks (number INTEGER PRIMARY KEY, tally TEXT NOT NULL);
INSERT INTO "chunks" VALUES(0,'[[42, 7, 4, 7, 0, "000403060008", 20], [35, 7, 4, 35, 1, "020206090004", 20], [7, 7, 6, 7, 0, "050600000005", 20], [32, 8, 4, 32, 1, "080400080000", 20], [24, 8, 4, 24, 1, "090707090007", 20], [8, 8, 6, 8, 0, "080000080000", 20], [10, 10, 6, 10, 0, "000000000000", 20]]');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('shape','[2, 3]');
INSERT INTO "settings" VALUES('base','10');
INSERT INTO "settings" VALUES('torus','false');
INSERT INTO "settings" VALUES('neighbours','"moore"');
INSERT INTO "settings" VALUES('seed','1');
INSERT INTO "settings" VALUES('method','"longest"');
COMMIT;
