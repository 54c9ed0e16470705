-- name: identities
select person, name, email from derived.persons
