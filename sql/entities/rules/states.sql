-- Maps a free-form status, such as "✅ Completed", to a state: open, active, blocked, done or dropped. The first words
-- of the status decide, in lower case and without a date, emoji or punctuation.

create macro rules.status_words(status) as trim(regexp_replace(
    lower(regexp_replace(status, '^\d{4}-\d\d-\d\d|^:\w+:', '')), '[{python: patterns.NON_WORD_CHARACTERS}]+', ' ', 'g'
));

create macro rules.begins_with(words, choices) as regexp_matches(words, '^(fully )?(' || choices || ')( |$)');

create macro rules.usual_state(words, entity_type) as case
    when rules.begins_with(words,
        'abandoned|archived|cancell?ed|declined|deleted|deprecated|discarded|dropped|expired|invalid|moved'
        || '|obsoleted?|rejected|removed|replaced|retired|skipped|super[sc]eded|tombstone|withdrawn'
        || '|(closed |resolved )?(as )?(duplicate|not planned|won ?t ?(do|fix))|will not (do|fix)') then 'dropped'
    when rules.begins_with(words,
        'blocked|deferred|hold|needs info|on hold|parked|paused|postponed|stagnant|stalled|waiting') then 'blocked'
    when rules.begins_with(words,
        '(in )?active|((awaiting|code|in|needs|pending|ready for|scheduled for|under) )?(qa|review|test(ing)?)'
        || '|changes requested|(needs|returned for) (changes|revisions?|work)|discussion|doing|implementable'
        || '|implementing|in ?(dev|development|flight|progress)|last call|ongoing|partial(ly)?|preview(ing)?'
        || '|reviewing|started|under (development|discussion)|wip|work in progress') then 'active'
    when rules.begins_with(words,
        'accepted|adopted|closed|committed|completed?|decided|delivered|deployed|done|final|finished|fixed'
        || '|implemented|living|merged|passed|published|recommended|released|resolved|shipped|verified') then 'done'
    -- "Awaiting review" has already matched as active, above.
    when rules.begins_with(words, 'awaiting') then 'blocked'
    -- Approval is the end of a decision, and the start of other work.
    when rules.begins_with(words, 'approved') and entity_type = 'decision' then 'done'
    when rules.begins_with(words,
        'approved|backlog|confirmed|draft(ed)?|idea|ideation|new|next|not (yet )?(done|implemented|started)'
        || '|(re)?open(ed)?|pending|planned|pitch(ed)?|planning|proposal|proposed|provisional|queued|ready|reported'
        || '|scheduled|to ?do|triaged?') then 'open'
end;

create macro rules.is_archived(path) as
    regexp_matches(lower(path), '(^|/)[._]?(archive[ds]?|archived[-_][^/]*|archive[-_]\d+|attic)/');

-- Whether a file lies in a folder for finished work, which counts as done even without a status.
create macro rules.is_in_finished_folder(path) as
    rules.is_archived(path) or regexp_matches(lower(path), '(^|/)(done|completed)/');

-- Whether a file is the task list of its folder. Checkboxes in the folder's other files may only be the author's
-- checklist for writing the text, so they do not show that the work is done.
create macro rules.is_task_list(path) as regexp_matches(lower(path), '/(tasks|todo)\.\w+$');

create macro rules.state_of_boxes(criteria_count, checked_count) as case
    when criteria_count = 0 then null
    when checked_count = criteria_count then 'done'
    when checked_count > 0 then 'active'
    else 'open'
end;

-- The state of an entity. Normally its status decides. But many specs stay a "Draft" while they are being built, so an
-- open status with a ticked box counts as active, or as done if there is a task list and all boxes are ticked. An
-- entity without a status gets its state from its folder or its checkboxes.
create macro rules.state(status, state_of_status, path, criteria_count, checked_count, has_task_list) as case
    when status is null and rules.is_in_finished_folder(path) then 'done'
    when status is null then rules.state_of_boxes(criteria_count, checked_count)
    when state_of_status is distinct from 'open' or checked_count = 0 then state_of_status
    when has_task_list then rules.state_of_boxes(criteria_count, checked_count)
    else 'active'
end;

-- Whether a status only approves the work. "Accepted" has the state done, but the commits that build it come later.
create macro rules.is_approval(status) as regexp_matches(status, '(?i)^\W*(accepted|adopted|approved|decided|living)');
