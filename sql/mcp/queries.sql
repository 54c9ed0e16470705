-- name: state
select current_setting('lock_configuration'), current_setting('threads')

-- name: cap_threads
set threads = $threads

-- name: cap_memory
set memory_limit = $size

-- name: allow
set allowed_directories = $folders::varchar[]

-- name: seal
-- DuckDB lets a query write in the temporary directory, which lies beside the ledger. So that is turned off, and a
-- query cannot spill to disk.
set temp_directory = '';
set enable_progress_bar = false;
set python_enable_replacements = false;
set allow_persistent_secrets = false;
set autoinstall_known_extensions = false;
set autoload_known_extensions = false;
set enable_external_access = false;
set lock_configuration = true;

-- name: parse
select json_serialize_sql($query)
