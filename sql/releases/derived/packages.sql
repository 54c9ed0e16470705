-- name: tables
-- The settings `packages` and `series.aliases`, with their keys in lower case. The root's folder is empty.
create or replace table derived.package_settings (series varchar, folder varchar);
create or replace table derived.series_aliases (prefix varchar, series varchar);

-- The tags whose manifests have been looked for, and for each that has one, the manifest and the package it declares.
create or replace table derived.searched_tags (name varchar, hash varchar);
create or replace table derived.tagged_manifests (
    name varchar,
    manifest varchar,
    package varchar,
    is_private boolean,
    needs varchar[]  -- The folders of the repository's packages that it depends on, directly or indirectly.
);

-- The folders of the packages that each package at HEAD depends on. This is updated only while some package has tags.
create or replace table derived.needed_folders (folder varchar, needed varchar);

-- name: have_tags_moved
from staging.differ_from_tags('derived.searched_tags')

-- name: forget_moved
delete from derived.searched_tags where (name, hash) not in (select (name, hash) from staging.tags);
delete from derived.tagged_manifests where name not in (select name from derived.searched_tags);

-- name: tags
select name, hash, name in (select name from derived.searched_tags)
from staging.tags
join derived.commits using (hash)
order by rank, name

-- name: forget_manifests
delete from derived.tagged_manifests where name in (select unnest($names::varchar[]))

-- name: follow_tags
insert into derived.searched_tags from staging.tags anti join derived.searched_tags using (name)

-- name: has_packages
select exists (from derived.tagged_manifests where contains(manifest, '/'))

-- name: forget_needs
delete from derived.needed_folders

-- name: manifests_at_head
select path, blob from derived.head_files where regexp_matches(path, $manifest_pattern)
