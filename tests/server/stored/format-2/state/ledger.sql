BEGIN TRANSACTION;
CREATE TABLE accepted_removals (
    document INTEGER PRIMARY KEY REFERENCES documents,
    snapshot INTEGER NOT NULL
);
CREATE TABLE annotation_sets (
    document  INTEGER NOT NULL REFERENCES shared_documents,
    annotator TEXT NOT NULL,
    copy      INTEGER NOT NULL UNIQUE REFERENCES documents,
    handed_on INTEGER NOT NULL DEFAULT 0,     -- 1 once somebody else may take its place
    merged    INTEGER,                        -- the copy's snapshot that the result takes account of
    PRIMARY KEY (document, annotator)
);
INSERT INTO "annotation_sets" VALUES(1,'ann',6,0,11);
INSERT INTO "annotation_sets" VALUES(1,'bob',7,0,15);
INSERT INTO "annotation_sets" VALUES(2,'bob',8,0,NULL);
CREATE TABLE assignments (
    document  INTEGER NOT NULL REFERENCES documents,
    annotator TEXT NOT NULL,
    PRIMARY KEY (document, annotator)
);
INSERT INTO "assignments" VALUES(1,'ann');
INSERT INTO "assignments" VALUES(1,'bob');
INSERT INTO "assignments" VALUES(2,'ann');
INSERT INTO "assignments" VALUES(2,'bob');
INSERT INTO "assignments" VALUES(4,'ann');
CREATE TABLE contents (
    id        INTEGER PRIMARY KEY REFERENCES documents,
    content   BLOB NOT NULL DEFAULT x'',      -- the .ann as last seen
    suggestions    TEXT NOT NULL DEFAULT '{}',     -- JSON: ID -> the suggestion made under it
    unmatched TEXT NOT NULL DEFAULT '[]',     -- JSON: source spans with no counterpart
    intended  BLOB,                           -- an .ann that is being written, until it is confirmed
    intention TEXT                            -- JSON: why, and the offers that go with it
);
INSERT INTO "contents" VALUES(1,X'5431303030303409506572736F6E2030203409416E6E610A41313030303035095375676765737465642054310A5431094C6F636174696F6E203133203231094E657720596F726B0A23313030303030095354415455532023313030303030097265762033206E657874203130303030360A','{}','[]',NULL,NULL);
INSERT INTO "contents" VALUES(2,X'23313030303030095354415455532023313030303030097265762032206E657874203130303030340A','{}','[]',NULL,NULL);
INSERT INTO "contents" VALUES(3,X'543109506572736F6E20313020313409416E6E610A5432094C6F636174696F6E203233203237094F736C6F0A23313030303030095354415455532023313030303030097265762031206E6578742031303030303120646F6E650A','{}','[]',NULL,NULL);
INSERT INTO "contents" VALUES(4,X'5431303030303109506572736F6E20313020313409416E6E610A413130303030320953756767657374656420543130303030320A54313030303032094C6F636174696F6E203233203237094C696D610A23313030303030095354415455532023313030303030097265762034206E657874203130303030340A','{"T100001":[[10,14,"Person"],0.847,{"":"This name has been marked as %(type)s once.","plural":"This name has been marked as %(type)s %(count)s times.","count":1,"type":"Person"},null],"T100002":[[23,27,"Location"],0.854,{"":"This name has been marked as %(type)s once.","plural":"This name has been marked as %(type)s %(count)s times.","count":1,"type":"Location"},null]}','[]',NULL,NULL);
INSERT INTO "contents" VALUES(5,X'543109506572736F6E20313020313409416E6E610A5432094C6F636174696F6E2032332032380950617269730A543309506572736F6E20343820353309426F7269730A5434094C6F636174696F6E203633203637094C696D610A543509506572736F6E20373920383409436C6172610A5436094C6F636174696F6E203935203939094F736C6F0A543709506572736F6E203135332031353809446172696F0A5438094C6F636174696F6E203136382031373309517569746F0A23313030303030095354415455532023313030303030097265762031206E6578742031303030303120646F6E650A','{}','[]',NULL,NULL);
INSERT INTO "contents" VALUES(6,X'5431303030303109506572736F6E2030203409416E6E610A54313030303032094C6F636174696F6E203133203231094E657720596F726B0A23313030303030095354415455532023313030303030097265762033206E6578742031303030303320646F6E650A','{}','[]',NULL,NULL);
INSERT INTO "contents" VALUES(7,X'5431303030303109506572736F6E2030203409416E6E610A54313030303032094C6F636174696F6E20313720323109596F726B0A23313030303030095354415455532023313030303030097265762033206E6578742031303030303320646F6E650A','{}','[]',NULL,NULL);
INSERT INTO "contents" VALUES(8,X'54313030303031094C6F636174696F6E203434203438094C696D610A23313030303030095354415455532023313030303030097265762031206E657874203130303030320A','{}','[]',NULL,NULL);
CREATE TABLE decisions (
    id        INTEGER PRIMARY KEY,
    document  INTEGER NOT NULL REFERENCES documents,
    snapshot  INTEGER NOT NULL REFERENCES snapshots,
    time      REAL NOT NULL,
    author    TEXT NOT NULL,
    bulk      INTEGER NOT NULL,               -- one of several that were decided at once
    undone    INTEGER NOT NULL DEFAULT 0,     -- the snapshot that took it back
    kind      TEXT NOT NULL,                  -- accepted, corrected, rejected or added
    suggested INTEGER NOT NULL,               -- about a suggestion, and not a human span
    entity    TEXT NOT NULL,                  -- its ID in the .ann
    start     INTEGER NOT NULL,               -- the span before a correction or rejection, else the new one
    end       INTEGER NOT NULL,
    type      TEXT NOT NULL,
    words     TEXT NOT NULL,
    digest    TEXT NOT NULL                   -- of the text that the offsets are in
);
INSERT INTO "decisions" VALUES(1,6,9,1.79908277414113116268e+09,'ann',0,0,'added',0,'T100001',0,4,'Person','Anna','bdff71356be8ab7cc7c3de06');
INSERT INTO "decisions" VALUES(2,6,10,1.79908277415321469303e+09,'ann',0,0,'added',0,'T100002',13,21,'Location','New York','bdff71356be8ab7cc7c3de06');
INSERT INTO "decisions" VALUES(3,7,13,1.79908277424171304708e+09,'bob',0,0,'added',0,'T100001',0,4,'Person','Anna','bdff71356be8ab7cc7c3de06');
INSERT INTO "decisions" VALUES(4,7,14,1.79908277425551748271e+09,'bob',0,0,'added',0,'T100002',17,21,'Location','York','bdff71356be8ab7cc7c3de06');
INSERT INTO "decisions" VALUES(5,8,18,1.79908277433675074579e+09,'bob',0,0,'added',0,'T100001',44,48,'Location','Lima','bdff71356be8ab7cc7c3de06');
INSERT INTO "decisions" VALUES(6,4,19,1.79908277435498332973e+09,'ann',0,0,'accepted',1,'T100001',10,14,'Person','Anna','0d65c262b2452dbcec5c42be');
INSERT INTO "decisions" VALUES(7,4,20,1.79908277438522696493e+09,'ann',0,21,'corrected',1,'T100002',23,27,'Location','Lima','0d65c262b2452dbcec5c42be');
CREATE TABLE dismissed_hints (
    document INTEGER NOT NULL REFERENCES documents,
    start    INTEGER NOT NULL,                -- in the text that holds the source side
    end      INTEGER NOT NULL,
    step     TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0, digest TEXT NOT NULL DEFAULT '',                   -- the action whose undoing brings the hint back
    PRIMARY KEY (document, start, end)
);
CREATE TABLE documents (
    id         INTEGER PRIMARY KEY,
    collection TEXT NOT NULL,
    name       TEXT NOT NULL,
    signature  TEXT NOT NULL DEFAULT '',      -- of the files when last read; empty while they are gone
    version    INTEGER NOT NULL DEFAULT 0,    -- grows whenever the text or the human work changes
    done       INTEGER NOT NULL DEFAULT 0,
    reviewable INTEGER NOT NULL DEFAULT 0,    -- it can be read, and is more than the source side of a pair
    spans      INTEGER NOT NULL DEFAULT 0,    -- human spans on the target side
    pending    INTEGER NOT NULL DEFAULT 0,    -- suggestions on the target side
    unsure     INTEGER NOT NULL DEFAULT 0,
    rank       INTEGER,                       -- 0 is the most useful to annotate next
    opened_at  REAL NOT NULL DEFAULT 0,
    opened_by  TEXT NOT NULL DEFAULT '',
    lost       INTEGER,                       -- the snapshot that holds human work which has vanished from the file
    problems   TEXT NOT NULL DEFAULT '[]',    -- JSON: [suffix, line, message]
    digest     TEXT NOT NULL DEFAULT '',      -- of the text
    revision   INTEGER NOT NULL DEFAULT 0,    -- the highest that we ever stamped or saw
    next_id    INTEGER NOT NULL DEFAULT 0, exclusion TEXT DEFAULT 'not_done', done_digest TEXT NOT NULL DEFAULT '', presence TEXT NOT NULL DEFAULT 'missing',
    UNIQUE (collection, name)
);
INSERT INTO "documents" VALUES(1,'c','a','2162893:1799082772740630069:50 2162992:1799082774285666452:113',2,0,1,1,1,0,0,0.0,'',NULL,'[]','bdff71356be8ab7cc7c3de06',3,100006,'not_done','','present');
INSERT INTO "documents" VALUES(2,'c','b','2162895:1799082772740692924:50 2162943:1799082774116545414:41',1,0,1,0,0,0,2,0.0,'',NULL,'[]','bdff71356be8ab7cc7c3de06',2,100004,'not_done','','present');
INSERT INTO "documents" VALUES(3,'c','held','2162891:1799082772740564611:35 2162854:1799082772794471261:90',2,1,1,2,0,0,NULL,0.0,'',NULL,'[]','4046bf34ff63d02a5c11723e',1,100001,NULL,'4046bf34ff63d02a5c11723e','present');
INSERT INTO "documents" VALUES(4,'c','single','2162901:1799082772740754686:35 2162998:1799082774425644994:121',4,0,1,1,1,0,1,0.0,'ann',NULL,'[]','0d65c262b2452dbcec5c42be',4,100004,'not_done','','present');
INSERT INTO "documents" VALUES(5,'c','taught','2162872:1799082772740437431:179 2162938:1799082772790646854:231',2,1,1,8,0,0,NULL,0.0,'',NULL,'[]','25effb23a232e8681328bca2',1,100001,NULL,'25effb23a232e8681328bca2','present');
INSERT INTO "documents" VALUES(6,'c','.sets/ann-49915e0d/a','2162989:1799082774127781808:50 2162991:1799082774185666454:102',4,1,1,2,0,0,NULL,0.0,'ann',NULL,'[]','bdff71356be8ab7cc7c3de06',3,100003,NULL,'bdff71356be8ab7cc7c3de06','present');
INSERT INTO "documents" VALUES(7,'c','.sets/bob-81b637d8/a','2162995:1799082774217666453:50 2162999:1799082774261666453:98',4,1,1,2,0,0,NULL,0.0,'bob',NULL,'[]','bdff71356be8ab7cc7c3de06',3,100003,NULL,'bdff71356be8ab7cc7c3de06','present');
INSERT INTO "documents" VALUES(8,'c','.sets/bob-81b637d8/b','2163000:1799082774316137704:50 2163002:1799082774325666452:69',2,0,1,1,0,0,NULL,0.0,'bob',NULL,'[]','bdff71356be8ab7cc7c3de06',1,100002,'not_done','','present');
CREATE TABLE held_out (
    document INTEGER PRIMARY KEY REFERENCES documents,
    time     REAL NOT NULL
);
INSERT INTO "held_out" VALUES(3,1.79908277288313961025e+09);
CREATE TABLE held_out_scores (
    collection TEXT NOT NULL,
    version    INTEGER NOT NULL,              -- of the model
    basis      TEXT NOT NULL,                 -- a digest of the test set and the setup that the scores are true of
    scores     TEXT NOT NULL,                 -- JSON: type -> [correct, predicted, gold]
    UNIQUE (collection, version) ON CONFLICT REPLACE
);
INSERT INTO "held_out_scores" VALUES('c',1,'35c6d398b14ce28498d552097e8b69986650b8fdcc771e08321a891f2516e30a','{"Location": [1, 1, 1], "Person": [1, 1, 1]}');
CREATE TABLE imported_documents (
    import          INTEGER NOT NULL REFERENCES imports,
    name            TEXT NOT NULL,
    digest          TEXT NOT NULL,            -- of the text as the import left it
    work            TEXT NOT NULL,            -- a digest of the human annotations as the import left them
    old_text        TEXT,                     -- of a document that it updated
    old_annotations BLOB,
    old_records     BLOB,
    taken_back      INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (import, name)
);
CREATE TABLE imports (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    collection    TEXT NOT NULL,
    time          REAL NOT NULL,
    author        TEXT NOT NULL,
    files         TEXT NOT NULL,              -- JSON: what the lead called them
    system        TEXT NOT NULL,              -- whose predictions it brought; empty for an import of documents
    documents     INTEGER NOT NULL,           -- how many it added, updated or made predictions for; 0 if it failed
    configuration TEXT NOT NULL,              -- JSON: the .conf files that it changed -> [before, after]
    taken_back    INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE likely_mistakes (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    document   INTEGER NOT NULL REFERENCES documents,
    digest     TEXT NOT NULL,                 -- of the text that the offsets are in
    marked     TEXT NOT NULL,                 -- JSON: [start, end, type] of people's spans there
    predicted  TEXT NOT NULL,                 -- and of the model's
    confidence REAL NOT NULL,
    kept       INTEGER NOT NULL DEFAULT 0,    -- the lead has said that people were right
    UNIQUE (document, digest, marked, predicted)
);
CREATE TABLE mistake_searches (
    collection TEXT PRIMARY KEY,
    time       REAL NOT NULL,
    documents  INTEGER NOT NULL
);
CREATE TABLE models (
    id         INTEGER PRIMARY KEY,
    collection TEXT NOT NULL,
    version    INTEGER NOT NULL,
    time       REAL NOT NULL,
    seconds    REAL NOT NULL,
    full       INTEGER NOT NULL,
    learnt     TEXT NOT NULL,                 -- JSON: the IDs of the done documents
    basis      TEXT NOT NULL,                 -- a digest of the documents and the setup
    refusal    TEXT NOT NULL,                 -- why it was not put into service
    in_service INTEGER NOT NULL DEFAULT 0, is_best INTEGER NOT NULL DEFAULT 0, decline REAL NOT NULL DEFAULT 0, was_restored INTEGER NOT NULL DEFAULT 0, is_pinned INTEGER NOT NULL DEFAULT 0,
    UNIQUE (collection, version)
);
INSERT INTO "models" VALUES(1,'c',1,1.79908277329327082635e+09,1.29201145000024553155e-01,1,'[5]','5e53faf5849cec55e7db4635fd289b0f78ba4284904435fd81c998a6b2e9be40','',1,1,0.0,0,0);
CREATE TABLE names (
    collection TEXT NOT NULL,
    name       TEXT NOT NULL,
    type       TEXT NOT NULL,
    PRIMARY KEY (collection, name)
);
CREATE TABLE predictions (
    import   INTEGER NOT NULL REFERENCES imports,
    document INTEGER NOT NULL REFERENCES documents,
    text     TEXT NOT NULL,                   -- that the offsets are in
    spans    TEXT NOT NULL,                   -- JSON: [start, end, type, confidence], with 0 where none was given
    PRIMARY KEY (document, import)
);
CREATE TABLE shared_documents (
    document    INTEGER PRIMARY KEY REFERENCES documents,
    wanted      INTEGER NOT NULL,             -- how many finished sets the result is made from
    suggested   INTEGER NOT NULL,             -- whether the copies start with suggestions
    seed        BLOB NOT NULL,                -- the .ann that every copy starts as
    digest      TEXT NOT NULL,                -- of the text that the seed's offsets are in
    differences TEXT                          -- JSON: see `differences.py`; NULL until the sets are merged
);
INSERT INTO "shared_documents" VALUES(1,2,0,X'','bdff71356be8ab7cc7c3de06','[[["T1"],[[[[0,8,"Location","New York"]],["ann"]],[[[4,8,"Location","York"]],["bob"]]],[]]]');
INSERT INTO "shared_documents" VALUES(2,2,0,X'','bdff71356be8ab7cc7c3de06',NULL);
CREATE TABLE snapshots (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents,
    action   TEXT NOT NULL,                   -- shared by all that is undone as one step
    time     REAL NOT NULL,
    author   TEXT NOT NULL,
    cause    TEXT NOT NULL,
    revision INTEGER NOT NULL,                -- the document's at the time
    undone   INTEGER NOT NULL DEFAULT 0,      -- the snapshot that took it back
    removed  BLOB NOT NULL,                   -- the lines that the change took out
    added    BLOB NOT NULL,                   -- and put in
    content  BLOB                             -- zlib; NULL once it is thinned out
, finished INTEGER NOT NULL DEFAULT 0, old_text TEXT NOT NULL DEFAULT '', new_text TEXT NOT NULL DEFAULT '');
INSERT INTO "snapshots" VALUES(1,1,'55566e782bacc487',1.79908277277107954026e+09,'','found',0,0,X'',X'',X'789C030000000001',0,'','bdff71356be8ab7cc7c3de06');
INSERT INTO "snapshots" VALUES(2,2,'4f1d8c846ce77ad4',1.79908277277190184594e+09,'','found',0,0,X'',X'',X'789C030000000001',0,'','bdff71356be8ab7cc7c3de06');
INSERT INTO "snapshots" VALUES(3,3,'5bdbf98af841d5cc',1.79908277277246689794e+09,'','found',0,0,X'',X'',X'789C0B31E40C482D2ACECF533034503034E174CCCB4BE40A31E2F4C94F4E2CC9040A1B192B189973FA17E7E4730100121A0C23',0,'','4046bf34ff63d02a5c11723e');
INSERT INTO "snapshots" VALUES(4,4,'69a6158e702a8933',1.79908277277558040618e+09,'','found',0,0,X'',X'',X'789C030000000001',0,'','0d65c262b2452dbcec5c42be');
INSERT INTO "snapshots" VALUES(5,5,'d475a7ca733baae5',1.79908277277620744704e+09,'','found',0,0,X'',X'',X'789C45CE4B0A03210C80E1753C458E508D8FB8EC6339D0297801295D0853059DDEBFA1307591CDCF4792A4617DF5D12AEA136A0BE75AB34A0696F6CC7B916C080DC39A7B192AD1812DA323B8B45FB5537B421F60296F59E20E1C22B285EB96BB543F71741823DCC7D6540AFF371CC930DCE4A2749E5C7B461D081E9FB237F505D45233D1',0,'','25effb23a232e8681328bca2');
INSERT INTO "snapshots" VALUES(6,5,'eebbc9ec60daf662',1.79908277279349327086e+09,'','done',1,0,X'',X'',X'789C458E4D0AC2301046D793530C78814EF3BFACBA2C58693C40D02C023581B48AC737166A0766318FC7F78D2318429973426A9004742979E65AE8F3DD2FB1E296636B60F025CECCF14D16062587635EA9D86DC55169E8E3B386C84DD6168D80D3E44BA56A97AD446BE1324F9939FD7F43F2BA06CEB5B172B3EBA40C92E6707DC525B30335BF81D175EE36E27696F046C2143E0BAE84F09153605F1A4D3EFE',1,'25effb23a232e8681328bca2','25effb23a232e8681328bca2');
INSERT INTO "snapshots" VALUES(7,3,'eebbc9ec60daf662',1.79908277279841709132e+09,'','done',1,0,X'',X'',X'789C0B31E40C482D2ACECF533034503034E174CCCB4BE40A31E2F4C94F4E2CC9040A1B192B189973FA17E7E473291B1A8000677088634868B0028C5B945AA660A890975A51A20016315448C9CF4BE5020036591750',1,'4046bf34ff63d02a5c11723e','4046bf34ff63d02a5c11723e');
INSERT INTO "snapshots" VALUES(8,6,'8c19c3e6051d6424',1.79908277413228678701e+09,'','found',0,0,X'',X'',X'789C030000000001',0,'','bdff71356be8ab7cc7c3de06');
INSERT INTO "snapshots" VALUES(9,6,'009498f8132d2a4f',1.79908277414113116268e+09,'ann','review',1,0,X'',X'5431303030303109506572736F6E2030203409416E6E610A',X'789C0B3134000243CE80D4A2E2FC3C050305134EC7BCBC442E65B0B801677088634868B0028C5B945AA660A890975A51A2001631E2020008FA0F94',0,'bdff71356be8ab7cc7c3de06','bdff71356be8ab7cc7c3de06');
INSERT INTO "snapshots" VALUES(10,6,'d5ae6818a5d503ce',1.79908277415321469303e+09,'ann','review',2,0,X'',X'54313030303032094C6F636174696F6E203133203231094E657720596F726B0A',X'789C0B3134000243CE80D4A2E2FC3C050305134EC7BCBC44AE10B0B811A74F7E7262492650C6D058C1C890D32FB55C2132BF289B4B192C6FC0191CE218121AAC00E316A596291829E4A556942880458CB900C0B11858',0,'bdff71356be8ab7cc7c3de06','bdff71356be8ab7cc7c3de06');
INSERT INTO "snapshots" VALUES(11,6,'03c74fcb6ce60f13',1.79908277419623827933e+09,'ann','done',3,0,X'',X'',X'789C0B3134000243CE80D4A2E2FC3C050305134EC7BCBC44AE10B0B811A74F7E7262492650C6D058C1C890D32FB55C2132BF289B4B192C6FC0191CE218121AAC00E316A59629182BE4A556942880458C1552F2F352B90040DD1A1F',1,'bdff71356be8ab7cc7c3de06','bdff71356be8ab7cc7c3de06');
INSERT INTO "snapshots" VALUES(12,7,'8f10c8dd3ebcaa9b',1.79908277422176241877e+09,'','found',0,0,X'',X'',X'789C030000000001',0,'','bdff71356be8ab7cc7c3de06');
INSERT INTO "snapshots" VALUES(13,7,'22b6c6a2ed24094f',1.79908277424171304708e+09,'bob','review',1,0,X'',X'5431303030303109506572736F6E2030203409416E6E610A',X'789C0B3134000243CE80D4A2E2FC3C050305134EC7BCBC442E65B0B801677088634868B0028C5B945AA660A890975A51A2001631E2020008FA0F94',0,'bdff71356be8ab7cc7c3de06','bdff71356be8ab7cc7c3de06');
INSERT INTO "snapshots" VALUES(14,7,'e384076c5455b8ba',1.79908277425551748271e+09,'bob','review',2,0,X'',X'54313030303032094C6F636174696F6E20313720323109596F726B0A',X'789C0B3134000243CE80D4A2E2FC3C050305134EC7BCBC44AE10B0B811A74F7E7262492650C6D05CC1C8903332BF289B4B192C67C0191CE218121AAC00E316A596291829E4A556942880458CB90052E81712',0,'bdff71356be8ab7cc7c3de06','bdff71356be8ab7cc7c3de06');
INSERT INTO "snapshots" VALUES(15,7,'11a1ca8b19350bb7',1.79908277427795624736e+09,'bob','done',3,0,X'',X'',X'789C0B3134000243CE80D4A2E2FC3C050305134EC7BCBC44AE10B0B811A74F7E7262492650C6D05CC1C8903332BF289B4B192C67C0191CE218121AAC00E316A59629182BE4A556942880458C1552F2F352B900CCA718D9',1,'bdff71356be8ab7cc7c3de06','bdff71356be8ab7cc7c3de06');
INSERT INTO "snapshots" VALUES(16,1,'8decba56fd6c7c9b',1.79908277429331159595e+09,'','merge',3,0,X'',X'5431303030303409506572736F6E2030203409416E6E610A41313030303035095375676765737465642054310A5431094C6F636174696F6E203133203231094E657720596F726B0A',X'789C0B3134000213CE80D4A2E2FC3C050305134EC7BCBC442E47B0B8296770697A7A6A71496A8A428821578821A74F7E7262492650A5A1B1829121A75F6AB942647E5136973258BD01677088634868B0028C5B945AA660AC90975A51A2001631E30200A7501D37',0,'bdff71356be8ab7cc7c3de06','bdff71356be8ab7cc7c3de06');
INSERT INTO "snapshots" VALUES(17,8,'e93c083e8829404f',1.79908277431714487071e+09,'','found',0,0,X'',X'',X'789C030000000001',0,'','bdff71356be8ab7cc7c3de06');
INSERT INTO "snapshots" VALUES(18,8,'42f65f00c8a5b9fa',1.79908277433675074579e+09,'bob','review',1,0,X'',X'54313030303031094C6F636174696F6E203434203438094C696D610A',X'789C0B31340002434E9FFCE4C492CCFC3C05131305130B4E9FCCDC442E65B09C01677088634868B0028C5B945AA660A890975A51A2001631E20200595010CB',0,'bdff71356be8ab7cc7c3de06','bdff71356be8ab7cc7c3de06');
INSERT INTO "snapshots" VALUES(19,4,'732c0642621a514b',1.79908277435498332973e+09,'ann','review',2,0,X'413130303030310953756767657374656420543130303030310A',X'',X'789C0B3134000243CE80D4A2E2FC3C0543030543134EC7BCBC442E47B08C116770697A7A6A71496A8A420844840B4A73FAE427279664027519192B189973FA64E626722983E50C3883431C4342831560DCA2D432052385BCD48A1205B0883117004B5E1E0E',0,'0d65c262b2452dbcec5c42be','0d65c262b2452dbcec5c42be');
INSERT INTO "snapshots" VALUES(20,4,'6a128cf48a7a3209',1.79908277438522696493e+09,'ann','review',3,21,X'413130303030320953756767657374656420543130303030320A54313030303032094C6F636174696F6E203233203237094C696D610A',X'5431303030303309506572736F6E203233203237094C696D610A',X'789C0B3134000243CE80D4A2E2FC3C0543030543134EC7BCBC44AE10B08C314CC6C858C1C89CD3273337914B192C63C0191CE218121AAC00E316A59629182BE4A556942880454CB80036631696',0,'0d65c262b2452dbcec5c42be','0d65c262b2452dbcec5c42be');
INSERT INTO "snapshots" VALUES(21,4,'bef58b7b9ea40fb5',1.79908277442969393735e+09,'ann','undo',4,0,X'5431303030303309506572736F6E203233203237094C696D610A',X'413130303030320953756767657374656420543130303030320A54313030303032094C6F636174696F6E203233203237094C696D610A',X'789C0B3134000243CE80D4A2E2FC3C0543030543134EC7BCBC442E47B08C116770697A7A6A71496A8A420844840B4A73FAE427279664027519192B189973FA64E626722983E50C3883431C4342831560DCA2D432051385BCD48A1205B0880917004B7C1E11',0,'0d65c262b2452dbcec5c42be','0d65c262b2452dbcec5c42be');
CREATE TABLE steps (
    position    INTEGER PRIMARY KEY AUTOINCREMENT,  -- renewed when it is undone or redone
    id          TEXT NOT NULL UNIQUE,               -- the `action` of its snapshots
    collection  TEXT NOT NULL,
    author      TEXT NOT NULL,
    cause       TEXT NOT NULL,
    bulk        INTEGER NOT NULL DEFAULT 0,
    description TEXT NOT NULL DEFAULT '"an earlier step"',  -- a message, in JSON
    document    TEXT NOT NULL DEFAULT '',           -- the one in which it was taken, if any
    seen        TEXT NOT NULL DEFAULT '',           -- JSON: what its author's page showed
    complete    INTEGER NOT NULL DEFAULT 1,         -- 0 while it is applied, and after a refusal
    stacked     INTEGER NOT NULL DEFAULT 1,         -- whether its author's undo key reaches it
    undone_by   TEXT NOT NULL DEFAULT ''            -- the action that took it back, while it can be redone
);
INSERT INTO "steps" VALUES(2,'eebbc9ec60daf662','c','','done',1,'{"":"finishing %(count)s document","plural":"finishing %(count)s documents","count":2}','','',1,1,'');
INSERT INTO "steps" VALUES(4,'009498f8132d2a4f','c','ann','review',0,'{"":"marking \u201c%(words)s\u201d as %(type)s","words":"Anna","type":"Person"}','.sets/ann-49915e0d/a','{"id":"009498f8132d2a4f","kind":"add","to":{"start":0,"end":4,"type":"Person","words":"Anna"}}',1,1,'');
INSERT INTO "steps" VALUES(6,'d5ae6818a5d503ce','c','ann','review',0,'{"":"marking \u201c%(words)s\u201d as %(type)s","words":"New York","type":"Location"}','.sets/ann-49915e0d/a','{"id":"d5ae6818a5d503ce","kind":"add","to":{"start":13,"end":21,"type":"Location","words":"New York"}}',1,1,'');
INSERT INTO "steps" VALUES(8,'03c74fcb6ce60f13','c','ann','done',0,'{"":"finishing %(document)s","document":"a"}','.sets/ann-49915e0d/a','{"id":"03c74fcb6ce60f13","kind":"done"}',1,1,'');
INSERT INTO "steps" VALUES(10,'22b6c6a2ed24094f','c','bob','review',0,'{"":"marking \u201c%(words)s\u201d as %(type)s","words":"Anna","type":"Person"}','.sets/bob-81b637d8/a','{"id":"22b6c6a2ed24094f","kind":"add","to":{"start":0,"end":4,"type":"Person","words":"Anna"}}',1,1,'');
INSERT INTO "steps" VALUES(12,'e384076c5455b8ba','c','bob','review',0,'{"":"marking \u201c%(words)s\u201d as %(type)s","words":"York","type":"Location"}','.sets/bob-81b637d8/a','{"id":"e384076c5455b8ba","kind":"add","to":{"start":17,"end":21,"type":"Location","words":"York"}}',1,1,'');
INSERT INTO "steps" VALUES(14,'11a1ca8b19350bb7','c','bob','done',0,'{"":"finishing %(document)s","document":"a"}','.sets/bob-81b637d8/a','{"id":"11a1ca8b19350bb7","kind":"done"}',1,1,'');
INSERT INTO "steps" VALUES(16,'42f65f00c8a5b9fa','c','bob','review',0,'{"":"marking \u201c%(words)s\u201d as %(type)s","words":"Lima","type":"Location"}','.sets/bob-81b637d8/b','{"id":"42f65f00c8a5b9fa","kind":"add","to":{"start":44,"end":48,"type":"Location","words":"Lima"}}',1,1,'');
INSERT INTO "steps" VALUES(18,'732c0642621a514b','c','ann','review',0,'{"":"marking \u201c%(words)s\u201d as %(type)s","words":"Anna","type":"Person"}','single','{"id":"732c0642621a514b","kind":"add","to":{"start":10,"end":14,"type":"Person","words":"Anna"}}',1,1,'');
INSERT INTO "steps" VALUES(21,'6a128cf48a7a3209','c','ann','review',0,'{"":"marking \u201c%(words)s\u201d as %(type)s","words":"Lima","type":"Person"}','single','{"id":"6a128cf48a7a3209","kind":"add","to":{"start":23,"end":27,"type":"Person","words":"Lima"}}',1,0,'bef58b7b9ea40fb5');
INSERT INTO "steps" VALUES(22,'3eb97bd5c1033377','c','ann','undo',0,'{"":"an earlier step"}','','',1,0,'');
CREATE TABLE texts (
    id       INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    digest   TEXT NOT NULL,
    content  BLOB NOT NULL,                   -- zlib
    UNIQUE (document, digest)
);
INSERT INTO "texts" VALUES(1,1,'bdff71356be8ab7cc7c3de06',X'780173CCCB4B5448CB492D5728C957F0035291F945D90A89E98999797A5C2119A9790A4EF94599C50AC589E50A3E99B9897A5C00B32C10AB');
INSERT INTO "texts" VALUES(2,2,'bdff71356be8ab7cc7c3de06',X'780173CCCB4B5448CB492D5728C957F0035291F945D90A89E98999797A5C2119A9790A4EF94599C50AC589E50A3E99B9897A5C00B32C10AB');
INSERT INTO "texts" VALUES(3,3,'4046bf34ff63d02a5c11723e',X'78018B4C2D2E492D4A49AC5470CCCB4B5448CB492D5728C957F02FCEC957484C4FCCCCD3E30200E79F0C3F');
INSERT INTO "texts" VALUES(4,4,'0d65c262b2452dbcec5c42be',X'78018B4C2D2E492D4A49AC5470CCCB4B5448CB492D5728C957F0C9CC4D54484C4FCCCCD3E30200E6990C25');
INSERT INTO "texts" VALUES(5,5,'25effb23a232e8681328bca2',X'78011D8E4B0EC2301043F73D854FD03BF0D920550224362C4D32D0A8D38C9404A2DE9EA46BDBEFF929B948F2DC70889178AB5414C38D2964F0C310C7E1310B8AD0CD9270B41E68F849468898C24A44ABE330B171705226A25217F19D73CD6AA05A9471B814A4C66B0155D1958CBE8D5FE63738AEADD24DDE5CB184737B60A896965D74FF8686DB4D7FFBDA3E19');
INSERT INTO "texts" VALUES(6,6,'bdff71356be8ab7cc7c3de06',X'780173CCCB4B5448CB492D5728C957F0035291F945D90A89E98999797A5C2119A9790A4EF94599C50AC589E50A3E99B9897A5C00B32C10AB');
INSERT INTO "texts" VALUES(7,7,'bdff71356be8ab7cc7c3de06',X'780173CCCB4B5448CB492D5728C957F0035291F945D90A89E98999797A5C2119A9790A4EF94599C50AC589E50A3E99B9897A5C00B32C10AB');
INSERT INTO "texts" VALUES(8,8,'bdff71356be8ab7cc7c3de06',X'780173CCCB4B5448CB492D5728C957F0035291F945D90A89E98999797A5C2119A9790A4EF94599C50AC589E50A3E99B9897A5C00B32C10AB');
CREATE TABLE trials (
    id       INTEGER PRIMARY KEY,
    document INTEGER NOT NULL UNIQUE REFERENCES documents,
    model    INTEGER NOT NULL,                -- its version; 0 for none
    blind    INTEGER NOT NULL,                -- the annotator saw no suggestions
    scores   TEXT NOT NULL                    -- JSON: type -> [right, offered, wanted]
, predicted TEXT, digest TEXT, version INTEGER);
INSERT INTO "trials" VALUES(1,5,0,0,'{"Location": [0, 0, 4], "Person": [0, 0, 4]}','[]','25effb23a232e8681328bca2',2);
CREATE TABLE viewers (
    document INTEGER NOT NULL REFERENCES documents,
    author   TEXT NOT NULL,
    time     REAL NOT NULL,
    PRIMARY KEY (document, author)
);
INSERT INTO "viewers" VALUES(6,'ann',1.7990827741992566585e+09);
INSERT INTO "viewers" VALUES(7,'bob',1.79908277429714083669e+09);
INSERT INTO "viewers" VALUES(8,'bob',1.79908277434173655509e+09);
INSERT INTO "viewers" VALUES(4,'ann',1.79908277443580412869e+09);
CREATE INDEX documents_by_digest ON documents (digest);
CREATE INDEX snapshots_by_document ON snapshots (document);
CREATE INDEX snapshots_by_action ON snapshots (action);
CREATE INDEX decisions_by_document ON decisions (document);
CREATE INDEX steps_by_author ON steps (collection, author, stacked, position);
CREATE INDEX steps_to_redo ON steps (collection, author, position) WHERE undone_by != '';
CREATE INDEX dismissed_hints_by_step ON dismissed_hints (step);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('steps',22);
INSERT INTO "sqlite_sequence" VALUES('snapshots',21);
COMMIT;
PRAGMA user_version = 2;
