-- A larger commit says nothing about which files belong together.
create macro rules.most_files_changed_together() as 30;

-- Fixtures and other people's code hold files that look like plans, and are none of this team's.
create macro rules.may_hold_entities(role, is_included) as is_included or role not in ('test', 'vendored');

-- Nobody in this project wrote the functions of these files.
create macro rules.has_own_functions(role) as coalesce(role, 'other') not in ('generated', 'vendored');
