create macro rules.has_a_bots_name(name, email) as
    regexp_matches(lower(name),
        '\[bot\]|[-_ ](ro)?bot$|^(ro)?bot$|^(dependabot|renovate|greenkeeper|github[- ]actions?|bors$|semantic-release'
        || '|imgbot|snyk-|pre-commit-ci|(hosted )?weblate)')
    or regexp_matches(lower(email), '\[bot\]|(^|[-_.+])bot@|^actions?@github\.com$');
