-- name: pull_request
select hash from staging.numbered_commits where target = $name
