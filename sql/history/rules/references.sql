-- How a message points at other things.

create macro rules.commit_hash() as '\b[0-9a-f]{7,64}\b';

create macro rules.blaming_words() as
    '(?:introduced|caused|broken|broke|regressed|regression)\s+(?:in|by|from|since|with)';

-- Some words, and then a list of earlier commits. Blame may also fall on a pull request.
create macro rules.commit_reference() as
    '(?i)\b(?:reverts?|fixes:|' || rules.blaming_words() || '|(?:bug|breakage)\s+(?:in|from|since)'
    || '|follow[- ]?up (?:to|on|for))'
    || '\s+(?:commits?\s+)?[`(]?' || rules.commit_hash() || '(?:(?:,|,?\s+and)\s+' || rules.commit_hash() || ')*'
    || '|\b' || rules.blaming_words() || ':?\s+(?:(?:pr|mr|pull request)\s*)?[#!]\d+(?:(?:,|,?\s+and)\s+[#!]\d+)*\b';

-- A prefix is the start of a hash, or the number of a pull request with its mark.
create macro rules.citations(message) as flatten([
    [
        {
            'kind': case mention[:6]
                when 'revert' then 'reverts' when 'follow' then 'follows_up' else 'introduced_by' end,
            'prefix': prefix
        }
        for prefix in regexp_extract_all(mention, '[#!]\d+|' || rules.commit_hash())
    ]
    for mention in regexp_extract_all(lower(message), rules.commit_reference())
]);

create macro rules.closing_word() as '(?i:\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(?:issue +)?)';

-- Each reference, after the word that closes it if there is one.
create macro rules.mentions(message, reference) as
    regexp_extract_all(message, rules.closing_word() || '?(?:' || reference || ')');

-- The same for all of a list after such a word, as in "closes #18, #19".
create macro rules.closed_together(message, reference) as flatten([
    ['closes ' || item for item in regexp_extract_all(run, reference)]
    for run in regexp_extract_all(
        message, rules.closing_word() || '(?:' || reference || ')(?:(?:,? +(?:and +|& +)?|,)(?:' || reference || '))+'
    )
]);

create macro rules.taken_apart(mentions) as [
    regexp_extract(mention, '^(' || rules.closing_word() || ')?(.*)', ['closing_word', 'reference'])
    for mention in mentions
];

-- An issue's address; "#12" or "owner/project#12", but no HTML entity or part of an address; or "PROJ-34" with what
-- follows it.
create macro rules.issue_reference() as
    'https?://\S+?/(?:issues/\d+|work_items/\d+|_workitems/edit/\d+|browse/[A-Z][A-Z0-9_]+-\d+)\b'
    || '|(?:[\w.-]+/[\w.-]+|&|AB|\w)?#\d+\b|\b[A-Z][A-Z0-9_]+-\d+(?:[-.]\d+)*\b';

create macro rules.issue_name(reference) as case
    when not contains(reference, '://') then reference
    when contains(reference, '/browse/') then regexp_extract(reference, '[^/]+$')
    when contains(reference, '/_workitems/') then '#' || regexp_extract(reference, '\d+$')
    else regexp_replace(reference, '^https?://[^/]+/(.+?)/(?:-/)?\w+/(\d+)$', '\1#\2')
end;

-- The name of a standard or an advisory looks like a ticket. Where its letters could be a project's key, the number
-- decides.
create macro rules.is_standard(name) as
    regexp_matches(name,
        '(?i)^(([uw]tf|ucs|sha\d?|crc|aes|rsa|iso|iec|ieee|ecma|rfc|pep|cwe|ibm|latin|windows|koi8|euc|jis|http|tls'
        || '|ssl|ipv|x86|fips|[al]?gpl|bsd|mpl|apache|gpt|utc|gmt|posix|gcc|mingw|covid|head|cve|rustsec|pysec)-'
        || '|(es-(20[123]\d|262|419)|bcp-47|md-[245]|cp-(437|8[56]\d|9[345]\d|125\d)|gb-(2312|18030)|cc-0'
        || '|(base|amd|arm|ia)-(32|64))$)');

create macro rules.is_ticket(name) as
    regexp_full_match(name, '(?i)(?:[\w.-]+(?:/[\w.-]+)+|AB)?#\d+|[a-z][a-z0-9_]+-\d+') and not rules.is_standard(name);

-- Some trackers are named in trailers, by bare numbers: "Fixed: 263981". After "Fixes:", seven digits are a hash.
create macro rules.issue_trailer() as
    '(?im)^(?:(?:fixed|closes|resolves|bug): *(?:b/)?\d+(?:, *(?:b/)?\d+)*|fixes: *(?:b/\d+|\d{1,6})) *\r?$';

create macro rules.issues_in_trailers(message) as flatten([
    [{'target': '#' || number, 'closes': lower(line[:3]) != 'bug'} for number in regexp_extract_all(line, '\d+')]
    for line in regexp_extract_all(message, rules.issue_trailer())
]);

create macro rules.issues(message) as
    case when regexp_matches(message, '#\d|[A-Z\d]-\d|(issues|items|edit|b)/\d|: *\d') then
        list_filter([
            {'target': rules.issue_name(mention.reference), 'closes': mention.closing_word != ''}
            for mention in rules.taken_apart(
                rules.mentions(message, rules.issue_reference())
                || rules.closed_together(message, rules.issue_reference())
            )
        ], lambda issue: rules.is_ticket(issue.target)) || rules.issues_in_trailers(message)
    end;
