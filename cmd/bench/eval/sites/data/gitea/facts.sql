WITH item AS (SELECT issue.*, repository.name || ' #' || "index" AS tag FROM issue JOIN repository ON repository.id = repo_id)
SELECT 'user ' || name AS name, printf('%s | %s | admin %d', email, full_name, is_admin) AS value FROM user
UNION ALL SELECT name || ' repository', printf('%s | %s | %s | private %d | archived %d | stars %d',
    owner_name, description, default_branch, is_private, is_archived, num_stars) FROM repository
UNION ALL SELECT name || ' website', website FROM repository
UNION ALL SELECT name || ' topics', nullif(topics, 'null') FROM repository
UNION ALL SELECT name || ' ' || CASE type WHEN 2 THEN 'issues' WHEN 3 THEN 'pulls' WHEN 4 THEN 'releases' WHEN 5 THEN 'wiki'
    WHEN 8 THEN 'projects' ELSE 'unit ' || type END, 'on' FROM repo_unit JOIN repository ON repository.id = repo_id
UNION ALL SELECT r.name || ' collaborator ' || u.name, CASE mode WHEN 1 THEN 'read' WHEN 2 THEN 'write' ELSE 'admin' END
    FROM collaboration JOIN repository r ON r.id = repo_id JOIN user u ON u.id = user_id
UNION ALL SELECT r.name || ' protection of ' || branch_name, 'on' FROM protected_branch JOIN repository r ON r.id = repo_id
UNION ALL SELECT 'project ' || title, 'exists' FROM project
UNION ALL SELECT r.name || ' label ' || l.name, lower(color) || ' | ' || l.description FROM label l JOIN repository r ON r.id = repo_id
UNION ALL SELECT r.name || ' milestone ' || m.name, printf('%s | due %s | %s', iif(is_closed, 'closed', 'open'),
    iif(deadline_unix BETWEEN 1 AND 250000000000, date(deadline_unix, 'unixepoch'), 'never'), content)
    FROM milestone m JOIN repository r ON r.id = repo_id
UNION ALL SELECT r.name || ' release ' || tag_name, printf('%s | %s | draft %d | pre-release %d', title, note, is_draft, is_prerelease)
    FROM "release" JOIN repository r ON r.id = repo_id
UNION ALL SELECT 'attachment ' || name, printf('%d bytes on %s', size, coalesce(tag_name, 'an issue'))
    FROM attachment LEFT JOIN "release" ON "release".id = release_id WHERE release_id OR issue_id
UNION ALL SELECT tag, name || ' | ' || content FROM item
UNION ALL SELECT tag || ' state', iif(is_closed, 'closed', 'open') || iif(is_locked, ', locked', '') || iif(deadline_unix, ', due', '') FROM item
UNION ALL SELECT tag || ' milestone', m.name FROM item JOIN milestone m ON m.id = milestone_id
UNION ALL SELECT tag || ' label ' || l.name, 'on' FROM item JOIN issue_label ON issue_id = item.id JOIN label l ON l.id = label_id
UNION ALL SELECT tag || ' assignee ' || u.name, 'on' FROM item JOIN issue_assignees ON issue_id = item.id JOIN user u ON u.id = assignee_id
UNION ALL SELECT tag || ' comment by ' || u.name, c.content FROM item JOIN comment c ON issue_id = item.id JOIN user u ON u.id = c.poster_id
    WHERE c.type IN (0, 21)
UNION ALL SELECT tag || ' review by ' || u.name, v.type || ' | ' || v.content FROM item JOIN review v ON issue_id = item.id JOIN user u ON u.id = reviewer_id
UNION ALL SELECT tag || ' pull', printf('%s into %s | merged %d', head_branch, base_branch, has_merged) FROM item JOIN pull_request ON issue_id = item.id;
