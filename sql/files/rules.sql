-- A commit that changes more files than this says nothing about which files belong together.
create macro rules.most_files_changed_together() as 30;

-- Test fixtures and vendored code can contain files that look like tasks or plans, but are not this project's.
-- `is_included` says that the settings name the file explicitly.
create macro rules.may_hold_entities(role, is_included) as is_included or role not in ('test', 'vendored');

-- Functions in generated and vendored files are left out, because nobody in this project wrote them.
create macro rules.has_own_functions(role) as coalesce(role, 'other') not in ('generated', 'vendored');
