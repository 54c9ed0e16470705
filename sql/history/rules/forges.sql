-- The stock messages of forges and merge bots.
--
--   GitHub            Merge pull request #8 from ada/totals         Title (#8)
--   GitLab            See merge request shop/web!8, in the body
--   Bitbucket Cloud   Merged in totals (pull request #8)            The same for a squash
--   Bitbucket Server  Pull request #8: Title                        Merge pull request #8 in SHOP/web from totals
--   Azure DevOps      Merged PR 8: Title                            Merge pull request 8 from totals into main
--   Gitea, Forgejo    Merge pull request 'Title' (#8) from totals   Reviewed-on: https://host/shop/web/pulls/8
--   Gerrit            Merge "Title" into main                       Reviewed-on: https://host/c/web/+/8
--   bors, homu        Merge #8 #9                                   Auto merge of #8 - ada:totals, r=bo

create macro rules.without_pull_request(subject) as regexp_replace(subject, '(?: *\([#!]\d+\))+\.?$', '');

create macro rules.may_be_stock(subject) as subject[:5] in ('Merge', 'Pull ', 'Auto ', 'Rollu');

-- The pull requests that a message says its commit is. Only bors names several.
create macro rules.pull_requests(subject, body) as case
    when regexp_matches(subject, '^Merge( #\d+)+$') then regexp_extract_all(subject, '#\d+')
    else list_filter([coalesce(
        case when rules.may_be_stock(subject) then coalesce(
            '#' || nullif(regexp_extract(subject,
                '^(?:(?:Merged? (?:pull request|PR)|Pull request) #?|(?:Auto merge of|Rollup merge of|Merge) #'
                || '|Merged in .* \(pull request #)(\d+)\b', 1), ''),
            nullif(regexp_extract(subject, '^Merge pull request ''.*'' \(([#!]\d+)\) from ', 1), '')
        ) end,
        case when contains(body, 'See merge request')
            then nullif(regexp_extract(body, '(?m)^See merge request \S*(!\d+)', 1), '') end,
        nullif(regexp_extract(subject, '\(([#!]\d+)\)\.?$', 1), ''),
        case when contains(body, 'Reviewed-on: ') or contains(body, 'PR-URL: ') then
            '#' || regexp_extract_all(body, '(?m)^(?:Reviewed-on|PR-URL): +https?://\S+/(\d+)/?\s*$', 1)[-1] end
    )], lambda target: target is not null)
end;

-- Where a merge without a body is picked, git's own line comes first, and is no title.
create macro rules.first_line(body) as case
    when not starts_with(body, '(cherry picked from ')
        then nullif(trim(split_part(body, chr(10), 1), ' ' || chr(13)), '')
end;

-- What the change is called, without the forge's words around it.
create macro rules.title(subject, body) as case
    when not rules.may_be_stock(subject) then subject
    when regexp_matches(subject, '^(Merged? PR|Pull request) #?\d+: ') then regexp_replace(subject, '^[^:]+: +', '')
    when regexp_matches(subject, '^Merge (pull request ''.*'' \(|".*"( into \S+)*$)')
        then regexp_extract(subject, '^[^''"]+[''"](.*)[''"]', 1)
    when regexp_matches(subject, '^Merge #\d+$') then coalesce(
        regexp_replace(rules.first_line(body), '^\d+: (.*?) r=\S+ a=\S+$', '\1'), subject)
    when regexp_matches(subject, '^(Merge pull request #?\d|Merged in \S+ \(pull request|(Auto|Rollup) merge of #)')
        and not starts_with(body, '* commit ')
        or (starts_with(subject, 'Merge branch') and regexp_matches(body, '^[^\n]+\n(?s:.*)\nSee merge request'))
        then coalesce(rules.first_line(body), subject)
    else subject
end;
