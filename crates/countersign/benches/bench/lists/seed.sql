-- A busy company's past, added to a store that has the users `member` and `approver` and one real
-- change to copy. Made-up ids are small numbers, so they sort before real ones.

CREATE TEMP TABLE numbers AS
    WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000)
    SELECT i, unhex(printf('%032x', i)) AS id FROM n;

CREATE TEMP TABLE people AS SELECT users.* FROM users, numbers WHERE name = 'member' AND i <= 1000;
UPDATE people SET
    id = unhex(printf('%032x', rowid)), name = 'person ' || rowid, folded_name = 'person ' || rowid;
INSERT INTO users SELECT * FROM people;

-- The member asked for a fifth of the changes. A third of the rest used a personal credential.
CREATE TEMP TABLE past AS
    SELECT one.* FROM (SELECT * FROM changes LIMIT 1) AS one, numbers WHERE i <= 100000;
UPDATE past SET
    id = unhex(printf('%032x', rowid)),
    user_id = iif(rowid % 5 = 0, user_id, unhex(printf('%032x', 1 + rowid % 997))),
    credential_owner_id =
        iif(rowid % 5 > 0 AND rowid % 3 = 0, unhex(printf('%032x', 1 + rowid % 997)), NULL),
    decider_id = unhex(printf('%032x', 1 + rowid % 89)),
    successor_id = iif(rowid % 7 = 0, unhex(printf('%032x', rowid + 1)), NULL),
    state = CASE
        WHEN rowid = 10 THEN 'unknown'
        WHEN rowid % 19 = 0 THEN 'pending'
        WHEN rowid % 11 = 0 THEN 'denied'
        ELSE 'applied'
    END;
INSERT INTO changes SELECT * FROM past;

-- Nine records in ten are of the default workspace, one every half minute from November 2023. The
-- rare values occur once, at the far end. The hashes are not valid, which no list looks at.
INSERT INTO audit
    (seq, at_micros, workspace_id, user_id, door, action, source, change_id, detail, hash)
SELECT
    (SELECT seq FROM audit_head) + i,
    1700000000000000 + i * 30000000,
    iif(i % 10 = 0, unhex(printf('%032x', 1 + i % 7)), (SELECT id FROM workspaces)),
    unhex(printf('%032x', iif(i = 1, 1000, 1 + i / 4 % 997))),
    CASE WHEN i = 2 THEN 'operator' WHEN i % 4 = 0 THEN 'chat' WHEN i % 4 = 1 THEN 'web' ELSE 'system' END,
    CASE
        WHEN i = 3 THEN 'grant.revoked'
        WHEN i = 5 THEN 'grant.given'
        WHEN i % 13 = 0 THEN 'call.refused'
        WHEN i % 4 = 0 THEN 'change.pending'
        WHEN i % 4 = 1 THEN 'change.approved'
        WHEN i % 4 = 2 THEN 'change.applying'
        ELSE 'change.applied'
    END,
    iif(i = 4, 'archive', 'source-' || (i / 4 % 9)),
    unhex(printf('%032x', 1 + i / 10)),
    (SELECT detail FROM audit WHERE action = 'change.pending' AND seq < 100 LIMIT 1),
    printf('%064x', i)
FROM numbers;
UPDATE audit_head SET seq = seq + 1000000, hash = printf('%064x', 1000000);
