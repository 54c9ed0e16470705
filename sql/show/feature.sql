-- name: pick
select hash, feature from staging.grouping where on_head and feature = $key

-- name: facts
select * exclude (file_prefixes) from staging.features_of($picked)
