-- A store as release 0.1.0 wrote it. Never edit this file: every later release must open it.
PRAGMA application_id = 1970172516;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE chunks (first_grid INTEGER PRIMARY KEY, tally TEXT NOT NULL);
INSERT INTO "chunks" VALUES(0,'{"grids": 4, "synchronised": 0, "undecided": 4, "periods": [], "longest": null}');
INSERT INTO "chunks" VALUES(4,'{"grids": 4, "synchronised": 0, "undecided": 4, "periods": [], "longest": null}');
INSERT INTO "chunks" VALUES(8,'{"grids": 2, "synchronised": 0, "undecided": 2, "periods": [], "longest": null}');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('shape','[3, 3, 3]');
INSERT INTO "settings" VALUES('base','10');
INSERT INTO "settings" VALUES('torus','false');
INSERT INTO "settings" VALUES('neighbours','"moore"');
INSERT INTO "settings" VALUES('grids','10');
INSERT INTO "settings" VALUES('seed','0');
INSERT INTO "settings" VALUES('symmetric','false');
INSERT INTO "settings" VALUES('max_steps','5');
INSERT INTO "settings" VALUES('chunk_size','4');
COMMIT;
