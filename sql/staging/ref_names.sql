create macro staging.short_ref_name(full_name) as regexp_replace(full_name, '^refs/(heads/|remotes/|tags/)?', '');
