-- name: pull_request
with wanted as (select $name::varchar as prefix) select hash from staging.numbered_commits('wanted')
