-- entities_at: One row per entity in the files of HEAD's first-parent line at a time, by commit dates. The columns
--     are entity_key, entity_id, entity_type, title, status, state, path, attributes, criteria_count and
--     checked_count, as in the view entities.

-- As in commits_between, the stamp makes sure that the macro reads the ledger that it is stored in.
create or replace macro entities_at(moment) as table
from staging.entities_at_rank(case
    when staging.entity_stamp() = /* stamp */ 0 then staging.rank_at(moment)
    else error('entities_at cannot find its ledger: call it for one at a time, and first run USE with its name')
end);
