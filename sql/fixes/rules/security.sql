-- What marks the fix of a vulnerability. These patterns ignore case themselves.

-- Sphinx's roles, as in :cve:`2031-1234`, leave the prefix out of the id.
create macro rules.advisory_id() as
    '(?i:\b(?:(?:cve|rustsec|pysec|osv|hsec|psf)(?:-|:`)(?:19|20)\d\d-\d+|(?-i:GO)-20\d\d-\d{4,}'
    || '|ghsa(?:-|:`)[0-9a-z]{4}-[0-9a-z]{4}-[0-9a-z]{4})\b)';

-- The ids in a text, as their databases write them.
create macro rules.advisories(text) as list_sort(list_distinct([
    case when lower(id[:4]) = 'ghsa' then 'GHSA' || lower(id[5:]) else upper(id) end
    for id in regexp_extract_all(replace(text, ':`', '-'), rules.advisory_id())
]));

-- A message may name another advisory as an example, or to say that it does not apply.
create macro rules.without_asides(body) as regexp_replace(body,
    '(?i)\b(?:e\.g\.|like|unlike|similar\w*|such as|same (?:class|kind|type)|for (?:example|instance)|unrelated to'
    || '|(?:not |un)(?:affected|vulnerable))(?:[^.\n]|\.\S|\n[^\n]){0,120}'
    || '|(?m:^.*\b(?:is not|isn.t|does not|doesn.t|not) (?:affect|apply|applicable).*$)', '', 'g');

-- The id stands alone or in a trailer, or the text says that it is mended here.
create macro rules.addresses_advisory() as
    '(?im)(?:^[ *-]*(?:[\w-]+: +)?|\b(?:fix(?:e[sd])?|address(?:es)?|resolves?|closes?|mitigates?|this is|see):?\s+)'
    || '(?:https?://\S+?)?' || rules.advisory_id() || '(?:\S*\s*$|[.,:)]| and )';

-- GitHub gives these subjects to what it merges from an advisory's private fork.
create macro rules.is_from_private_fork(subject) as
    starts_with(subject, 'Merge commit from fork') or starts_with(subject, 'Merge pull request from GHSA-');

-- This marks a security fix, unless it only names the part of the code that is called so.
create macro rules.security_label() as '(?i)^\W*security(?:: |\])|^\w+\(security\)';

-- In the subject of a fix or its entry in the changelog, these make it a security fix. A feature may use them too.
create macro rules.vulnerability() as '(?i)\.security\.\w+\n|' || rules.any_of(
    'vulnerab*, vuln, exploit, exploits, exploitable, xss, ssrf, xxe, redos, rce, denial of service, dos attack*,
    remote code execution, arbitrary code execution, sql injection*, command injection*, shell injection*,
    code injection*, header injection*, crlf injection*, path traversal, directory traversal, zip slip,
    prototype pollution, open redirect*, timing attack*, privilege escalation, sandbox escape*, request smuggling,
    security fix*, security bug*, security issue*, security hole*, security flaw*, security problem*, security risk*');

-- A body talks about more than its own change, so there it takes a plain statement, or a link to the advisory.
create macro rules.admits_vulnerability() as
    '(?i)\b(?:(?:fix(?:es)?|plugs?|address(?:es)?|closes?) (?:an?|the|this)|this (?:\w+ )?is (?:considered )?a)\s+'
    || '(?:[\w-]+\s+){0,3}?(?:vulnerability|security\s+(?:flaw|hole|issue|bug|problem))\b'
    || '|(?m:^[\w-]+: +https?://\S+/adv(?:isory|isories)?[_/]\d)';
