-- refs: One row per indexed ref, and one for HEAD.
-- grain: full_name
-- kind: branch, remote, tag, head or other.
-- hash: The commit that it points to, also for an annotated tag.
create view refs as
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
from raw.refs
where is_indexed;
