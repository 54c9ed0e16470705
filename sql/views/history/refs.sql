-- refs: One row per indexed ref, and one for HEAD.
-- kind: branch, remote, tag, head or other.
-- hash: The commit that it points to, also for an annotated tag.
create macro staging.short_ref_name(full_name) as regexp_replace(full_name, '^refs/(heads/|remotes/|tags/)?', '');

create view refs as
with latest as (
    select full_name, arg_max_null(new_hash, update_id) as hash from raw.ref_events group by full_name
)

select
    staging.short_ref_name(full_name) as name,
    full_name,
    case
        when full_name = 'HEAD' then 'head'
        when starts_with(full_name, 'refs/heads/') then 'branch'
        when starts_with(full_name, 'refs/remotes/') then 'remote'
        when starts_with(full_name, 'refs/tags/') then 'tag'
        else 'other'
    end as kind,
    hash
from latest
where hash is not null;
