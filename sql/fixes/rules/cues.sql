-- The wording that speaks for or against a fix. Each cue is a constant pattern over lower-case text:
-- DuckDB compiles a constant once, and a pattern from a table for every row.

create macro rules.says(text, cue) as regexp_matches(text, cue);

-- The words that show a cue, or NULL if none do. With nullif(), each pattern would be planned twice.
create macro rules.quote(text, cue) as '"' || left(trim(regexp_extract_all(text, cue)[1], ' ,;:&+.('), 60) || '"';

-- The pattern for a list of words and phrases. A star stands for any letters, and a space for a hyphen too.
create macro rules.any_of(words) as
    '\b(?:' || replace(replace(regexp_replace(words, ',\s+', '|', 'g'), '*', '\w*'), ' ', '[- ]') || ')\b';

-- A name in code is no word of the sentence: "optimize() now commits" optimises nothing. A backtick that opens a
-- subject has gone with its tags.
create macro rules.name_in_code() as '^[^` ]+`|`[^`\n]*`|[\w.:]+\(\)|\w*_\w*|\w+::[\w:]+|\b\w+\.[a-z]{1,4}\b';

-- Phrases that hold a cue's word and are none. They are taken out of the subject first.
create macro rules.false_friends() as 'https?://\S+|--fix\w*|\bfixed-[a-z]+|\bbug #?\d{3,}|' || rules.any_of(
    'stackoverflow.com, autofix*, auto fix*, bug report*, bug track*, crash report*, crash track*, panic message*,
    a fixed, use fixed, to fixed, for fixed, with fixed, of fixed');

-- For a fix ---------------------------------------------------------------------------------------------

create macro rules.fix_word() as rules.any_of(
    'fix, fixes, fixed, fixing, bugfix*, hotfix*, bug, bugs, buggy, bugged, repair, repairs, repaired, repairing');

create macro rules.failure_word() as rules.any_of(
    'panic*, crash*, overflow*, regress*, unsound*, incorrect*, wrong, wrongly');

create macro rules.claim() as concat_ws('|', rules.fix_word(), rules.failure_word(), rules.any_of('correct*'));

create macro rules.correction_word() as rules.any_of('correct*, proper, properly, the right');

-- "Patch" is a verb where it opens a clause and has an object.
create macro rules.patch_verb() as '(^|\b(and|to) )patch(e[sd]|ing)? (up|the|an?|around|over|\w+ (in|when|hole|to))\b';

create macro rules.grave_symptom() as rules.any_of(
    'npe, [a-z]+exceptions?, typeerror, keyerror, attributeerror, indexerror, valueerror, assertion fail*, null pointer,
    null check*, deref*, freed, dangling, use after *, double free, uninitialized, uninitialised, segfault*, sigsegv,
    oops, leak*, memleak*, oom, out of memory, race, races, racy, thread safe*, deadlock*, lockup*, freez*, hang, hangs,
    hanging, stuck, infinite loop, endless loop, infinite recursion, underflow*, overrun, buffer over*, off by one,
    out of bounds, oob, by zero, undefined behavio*, cve, vulnerab*, data loss, corrupt*, xss, ssrf, xxe, redos, rce,
    denial of service, (?:sql|command|shell|header|crlf) injection, (?:path|directory) traversal, prototype pollution');

create macro rules.symptom() as rules.any_of(
    'broken, breakage, break, breaks, broke, fail, fails, failed, failing, failure, failures, problem, problems, faulty,
    improper*, erroneous*, bogus, spurious*, unexpected*, unhandled, unintend*, unintention*, unwanted, accidental*,
    inadvertent*, mistake*, misleading, mismatch*, inconsisten*, malformed, stale, lost, losing, twice, duplicated,
    garbage, garbled, glitch*, flicker*, edge case*, corner case*, side effect*, too [a-z]+, results? in, causes,
    caused, causing, solves, solved, workaround, work around, fixup, unable to, cannot, can.t, won.t, doesn.t, didn.t,
    isn.t, aren.t, wasn.t, (?:\w+ )?not');

create macro rules.guard() as rules.any_of(
    'prevent*, avoid*, guard, protect against, don.t, dont, do not, never, always, no longer, actually, ensure*,
    make sure, should, shouldn.t, must, missing, forgot*, invalid, bad, handle, catch, tolerate, gracefully, fall back,
    fallback, stop, skip, ignore, reject*, disallow, validate, escape, escaping, sanitiz*, restore, reset, respect*,
    honor*, honour*, preserv*, retain, keep, account for, into account, synchroniz*, forbid, deny, refuse, enforce,
    harden, clamp, bail, error out');

-- A terse subject only says what the code now does. Opening one, these more often mend than build.
create macro rules.careful_verb() as '^' || rules.any_of(
    'check, verify, detect, require, cap, limit, bound, clear, zero, flush, free, close, release, unlock, lock, wait,
    init, initiali*, return, propagate, abort, retry, quote, strip, trim, normali*, treat, accept, consider, cope');

create macro rules.edge_case() as rules.any_of(
    'empty, null, nil, none, undefined, nan, zero, negative, nested, trailing, leading, non *, special char*, unicode,
    windows, existing, multiple');

create macro rules.error_handling() as rules.any_of(
    'error, errors, exception, exceptions, throw*, raise*, issue, issues, check, checks, handling');

create macro rules.condition() as rules.any_of('when, if, unless, while, after, before, during, case, even, only');

-- What is mended is the program, also if the subject goes on to name comments or formatting.
create macro rules.behaviour() as rules.any_of(
    'crash*, panic*, overflow*, unsound*, segfault*, deadlock*, leak*, race, races, hang, hangs, npe, parsing of,
    handling of, rendering of, matching of, highlighting of, detection of, preservation of, printing of');

-- "Add a missing check" mends something, and "initial value is wrong" complains. Neither is a feature.
create macro rules.seeming_feature() as
    '^(add|implement)\w* (\w+ )?' || rules.any_of(
        'missing, forgotten, null check, overflow check, bounds check, guards?, workaround, fix, bugfix')
    || '|^(\w+ ){1,3}(is|are|was|were) ' || rules.any_of('wrong, incorrect, broken, unsound');

-- A fix that is named beside a feature: "add tabs and fix the cursor". A feature may "fix #12" too.
create macro rules.fix_inside() as
    '(\b(and|also|to|which|that|plus) |[,;&+.-] |\()fix(e[sd]|ing)?( [^#\d]\w*|$)|\bbug ?fix(es)?\b'
    || '|\b(avoid|prevent)\w* (\w+ ){0,2}' || rules.failure_word();

-- In the body. These ignore case themselves, which is faster than lowering every body.
create macro rules.blames_commit(body) as
    case when contains(body, 'ixes: ') then rules.says(body, '(?im)^fixes: +[0-9a-f]{7,}') else false end;

create macro rules.closes_issue() as rules.issue_trailer() || '|' || rules.closing_word()
    || '(?:(?i:bug |issue |ticket )#?\d+|https?://\S+|(?:\S+/\S+)?#\d+|(?-i:[A-Z][A-Z0-9_]+-\d+))';

-- The "(#12)" of a pull request is no ticket.
create macro rules.ticket() as '(?-i:\b[A-Z][A-Z0-9_]+-\d+\b)|(?i:\bbug #?\d{3,})';

-- How a subject and its body refer to issues, word for word.
create macro rules.issue_phrases(subject, body) as list_filter(
    regexp_extract_all(subject, rules.closes_issue() || '|' || rules.ticket())
    || regexp_extract_all(body, rules.closes_issue()),
    lambda phrase: not rules.is_standard(string_split(phrase, ' ')[-1])
);

create macro rules.fix_in_body() as '(?i)' || rules.any_of('fix, fixes, fixed, fixing, bugfix');

create macro rules.bug_in_body() as '(?i)' || rules.any_of(
    'bug, regression, crash, crashes, crashed, panic, panics, panicked, segfault*, oops, deadlock*, race, leak, leaks,
    null pointer, npe, deref*, use after free, double free, out of bounds, uninitiali*, overflow*, hang, hangs,
    infinite loop, incorrect, incorrectly, wrong, wrongly, erroneous*, corrupt*, unsound*, this problem, the problem,
    fails, broke, broken') || '|\bintroduced (?:by|in) (?:commit )?(?:#\d+|[0-9a-f]{7,})';

-- The author says what this very commit does, and not just the word.
create macro rules.fixes_it() as
    '(?im)(?:^|[.*-] +|\b(?:this|it|patch|commit|change|which|to|should|will|and) )'
    || 'fix(?:e[sd])? (?:this|that|it|the|an?|by)\b';

create macro rules.error_in_body() as
    '(?i)\b(?:error|exception)s?\b|(?-i:[a-z](?:Error|Exception)\b|Traceback|Call Trace)';

create macro rules.symptom_in_body() as '(?i)' || rules.any_of(
    'fail, failed, failing, failure, cannot, can.t, doesn.t, didn.t, wasn.t, does not, did not, was not, were not,
    never, missing, invalid, accidental*, mistake*, forgot*, unexpected*, silently, stale, properly, correctly, problem,
    problems');

create macro rules.consequence() as '(?i)' || rules.any_of(
    'cause, causes, caused, causing, leads? to, led to, leading to, result(?:s|ed|ing)? in, otherwise, ends? up,
    ended up, would, happens?, occurs?, trigger*');

create macro rules.report() as '(?im)\b(?:reported|found|spotted|detected)[- ]by\b|^cc:.*stable|^bug:|\bbugzilla\b';

-- A changelog's new entry that opens with the word, or is a file with a name like 12.bugfix.rst.
create macro rules.fix_note() as '(?im)^\W*fix(?:e[sd])? [a-z`]|\.(?:bugfix|fix|fixed|security)\.\w+$';

-- The types of the commits that a squashed pull request lists.
create macro rules.listed_types(body) as regexp_extract_all(body, '(?m)^[*-] ([a-z]+)(?:\([^)\n]*\))?!?: ', 1);

-- Against a fix -----------------------------------------------------------------------------------------

-- "Revert to the default on errors" describes behaviour, and undoes no commit.
create macro rules.is_revert(action) as
    rules.says(action, '^(revert(s|ed)?|back(ed)? ?out|rolled back)\b') and not starts_with(action, 'revert to ');

-- A squashed pull request may list a revert among its commits, and is none itself.
create macro rules.declares_revert(body) as case
    when contains(body, 'This reverts commit')
        then rules.says(body, '(?m)^This reverts commit') and not rules.says(body, '(?im)^\W*revert:? "')
    else false
end;

create macro rules.release() as
    '^((\S+[-@ ])?v?\d+\.\d+(\.\d+\S*)?$|(release[sd]?|publish)( \S+)? v?\d|release$|version (bump|packages|v?\d)'
    || '|(prepare|bump|cut)\w*( \S+){0,3} (release|version)\b|prepare( \S+){0,2} v?\d+\.\d|bump to v?\d'
    || '|(bug ?fix|hotfix|patch|maintenance) release\b|incre(as|ment)\w* (the )?version( number)?( to \S+)?$)';

create macro rules.named_version() as '\b(releas\w*|version)\b.*\d\.\d';

create macro rules.bump() as '^(bump|upgrad|updat)';

-- The forms that bots and `git subtree` use. Their bodies quote the dependency's own fixes, whichever files change.
create macro rules.dependency_update() as
    '^bump\w* (\S+ (from \S+ )?to v?\d+\.\d|the \S+ group\b)|^(updat|upgrad)\w* '
    || '((dependency|module|rust crate) \S+|\S+ (docker tag|action|digest|requirement|monorepo)) (from|to) [v\d<>=~^]'
    || '|^squashed \S+ (changes|content) from ';

create macro rules.vendor_update() as rules.any_of(
    'bump*, upgrad*, updat*, sync*, refresh*, import*, vendor, revendor*, re vendor*, merg*, squashed, pull, roll')
    || '|\bto v?\d+\.\d';

create macro rules.prose() as rules.any_of(
    'typo, typos, spelling*, misspell*, grammar, grammatical, wording, doc, docs, javadoc*, rustdoc*, docstring*,
    documentation, readme, changelog, comment, comments, license*, licence*, copyright');

create macro rules.style() as rules.any_of(
    'whitespace*, white space*, indentation, formatting, style, checkstyle, cosmetic*, nit, nits, warning, warnings,
    lint, lints, linter, linting, fmt, rustfmt, gofmt, prettier, pep8, flake8, clippy, eslint, pylint, mypy, pyright,
    ruff, pyupgrade, findbugs, spotbugs, pmd, error prone, errorprone, sparse, checkpatch');

create macro rules.formatter() as rules.any_of(
    'black, blacken, ruff format, yapf, autopep8, isort, prettier, prettify, biome, dprint, fmt, rustfmt, gofmt,
    gofumpt, goimports, clang format, uncrustify, astyle, spotless, google java format, ktlint, scalafmt, swiftformat,
    perltidy, pre commit, formatter, formatters, re ?format*, auto ?format*, re ?indent*');

-- The whole subject says that a formatter was run, as in "apply black" or "reformat the code with prettier".
create macro rules.formatter_run() as
    '^(?:' || rules.any_of(
        'apply, applied, run, ran, re ?run, format, formatted, formatting, style, cargo, go, the, all, code, codebase,
        source, sources, file, files, everything, with, using, on, to, and, again'
    ) || '|' || rules.formatter() || '|[\W\d])+$';

-- What surrounds the program, and is often said to be fixed too.
create macro rules.scaffolding() as rules.any_of(
    'build, builds, compil*, import, imports, dependenc*, deprecat*, example*, naming, name, names, log, logs, logging,
    message, messages, usage, review, typing, annotation*, cleanup*, minor, unused, unnecessar*, potential*');

create macro rules.tests() as rules.any_of('test, tests, testing, testcase*, junit');

create macro rules.wish() as rules.any_of(
    'support, supports, option, options, feature, features, ability, able to, configurable, custom, customi*, new, api,
    flag, setting');

create macro rules.vagueness() as rules.any_of('some, few, more, various, misc*, minor, small, several, bunch');

create macro rules.tidying() as rules.any_of(
    'refactor*, cleanup*, clean up, simplif*, renam*, consolidat*, reuse, helper*, readab*, convention*, unused,
    redundant, dead code, obsolete, deprecat*, unnecessar*, needless*, unneeded, not needed, no need, get rid of, perf,
    performance, faster, speed*, optimi*, improvement*, final, static, private, generics, modifier*, constant,
    constants, variable, variables, sonar*, findbugs');

create macro rules.wish_in_body() as '(?i)' || rules.any_of(
    'this adds, add support, adds support, allows, new option, feature, introduces, implements, makes it possible,
    be able to, useful');

create macro rules.addition_in_body() as
    '(?im)(?:^\W*|\. +|this (?:patch|commit|change|pr) )(?:add(?:s|ed)?|implements?|introduces?|support)\b';

create macro rules.tidying_in_body() as '(?i)' || rules.any_of(
    'refactor*, cleanup*, clean up, simplif*, renam*, unused, no functional change*, no behavio* change*,
    in preparation, prepare, easier, readab*, faster, performance, no longer needed');

-- What is said to be fixed is near the program, and no part of what it does.
create macro rules.fix_of_surroundings() as
    '(?i)\b(?:fix|correct)\w*[ :]+(?:\S+ ){0,3}?(?:' || concat_ws(
        '|', rules.prose(), rules.style(), rules.scaffolding(), rules.tests(), rules.any_of('link, links, url')
    ) || ')';

-- These are taken out of a body before its words of a fix are sought. A closed issue is a sign of its own.
create macro rules.false_friends_in_body() as
    rules.closes_issue() || '|' || rules.fix_of_surroundings() || '|https?://\S+|\bfixed[- ](?:point|size|width|length)'
    || '|\b(?:a|use|to|for|with|of) fixed\b';

-- A box that was left empty says nothing.
create macro rules.unticked_line() as '(?m)^\W*\[ \].*';

-- The thing itself is fixed, as in "fix a comment", and not code that handles it, as in "fix comment parsing".
create macro rules.fix_of(thing, followers) as
    '\b(fix\w*|correct\w*|wrong|incorrect)[ :]+((up|a|few|some|more|new) )*(\S+ ){0,2}?' || thing
    || '($|[^ \w]| (in|and|on|from|when|issues?|errors?|findings|' || followers || '))|'
    || thing || ' (fix|correction)\w*';

create macro rules.fix_of_prose() as rules.fix_of(rules.prose(), '\W|of|for|about|with');

-- "The formatting of numbers" is what a program does.
create macro rules.fix_of_style() as rules.fix_of(rules.style(), '\W');

-- The next three count as a subject's first word.
create macro rules.feature() as '^' || rules.any_of(
    'add, adds, added, adding, implement*, impl, support, supports, supported, supporting, allow*, introduc*, create,
    creates, created, creating, enable*, enabling, provide, provides, provided, providing, expose*, exposing, new,
    teach, initial, stabilize, stabilise');

create macro rules.refactoring() as '^' || rules.any_of(
    'refactor*, renam*, move, moves, moved, moving, extract*, simplif*, clean*, tidy, reorgani*, restructur*, split,
    inline, convert*, replac*, deprecat*, optimi*, speed, rewrit*, factor, unify, consolidat*, migrat*, port, remov*,
    delet*, drop*');

create macro rules.upkeep() as '^' || rules.any_of(
    'updat*, upgrad*, bump*, improv*, document*, reduc*, switch, prepare, test*, clarif*, better, suggest, permit');
