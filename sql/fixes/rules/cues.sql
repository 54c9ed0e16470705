-- The wording that speaks for or against a fix. Each cue is a constant pattern over lower-case text:
-- DuckDB compiles a constant once, and a pattern from a table for every row.

create macro rules.says(text, cue) as regexp_matches(text, cue);

-- The words that show a cue, or NULL if none do.
create macro rules.quote(text, cue) as '"' || left(trim(nullif(regexp_extract(text, cue), ''), ' ,;:&+.('), 60) || '"';

-- The pattern for a list of words and phrases. A star stands for any letters, and a space for a hyphen too.
create macro rules.any_of(words) as
    '\b(?:' || replace(replace(regexp_replace(words, ',\s+', '|', 'g'), '*', '\w*'), ' ', '[- ]') || ')\b';

-- Phrases that hold a cue's word and are none. They are taken out of the subject first.
create macro rules.false_friends() as 'https?://\S+|--fix\w*|\bfixed-[a-z]+|' || rules.any_of(
    'stackoverflow.com, autofix*, auto fix*, bug report*, bug track*, crash report*, crash track*, panic message*,
    a fixed, use fixed, to fixed, for fixed, with fixed, of fixed');

-- For a fix ---------------------------------------------------------------------------------------------

create macro rules.fix_word() as rules.any_of(
    'fix, fixes, fixed, fixing, bugfix*, hotfix*, bug, bugs, buggy, bugged, repair, repairs, repaired, repairing');

create macro rules.failure_word() as rules.any_of(
    'panic*, crash*, overflow*, regress*, unsound*, incorrect*, wrong, wrongly');

create macro rules.correction_word() as rules.any_of('correct*');

create macro rules.claim() as concat_ws('|', rules.fix_word(), rules.failure_word(), rules.correction_word());

-- "Patch" is a verb where it opens a clause and has an object.
create macro rules.patch_verb() as '(^|\b(and|to) )patch(e[sd]|ing)? (up|the|an?|around|over|\w+ (in|when|hole|to))\b';

create macro rules.grave_symptom() as rules.any_of(
    'npe, *pointerexception, *boundsexception, *castexception, *argumentexception, *stateexception,
    *modificationexception, null pointer, null deref*, null check*, segfault*, sigsegv, oops, leak*, race, races, racy,
    deadlock*, hang, hangs, hanging, stuck, infinite loop, infinite recursion, underflow*, overrun, off by one,
    out of bounds, by zero, use after free, double free, uninitialized, uninitialised, undefined behavio*, cve,
    vulnerab*, data loss, corrupt*');

create macro rules.symptom() as rules.any_of(
    'broken, breakage, fails, failed, failing, problem, problems, properly, improper*, erroneous*, bogus, spurious*,
    unexpected*, unhandled, accidental*, inadvertent*, mistake*, workaround, work around, fixup, unable to, cannot,
    can.t, won.t, doesn.t, didn.t, isn.t, aren.t, wasn.t, does not, did not, is not, are not, was not, were not,
    can not, could not');

create macro rules.guard() as rules.any_of(
    'prevent*, avoid*, guard against, protect against, don.t, dont, do not, never, ensure*, make sure, should,
    shouldn.t, must, missing, forgot*, invalid, bad, too early, too late, too many, too long, too large, too small,
    handle, stop, restore, reject*');

create macro rules.condition() as rules.any_of('when, if, unless, while, after, before, during, case, even, only');

-- What is mended is the program, also if the subject goes on to name comments or formatting.
create macro rules.behaviour() as rules.any_of(
    'crash*, panic*, overflow*, unsound*, segfault*, deadlock*, leak*, race, races, hang, hangs, npe, parsing of,
    handling of, rendering of, matching of, highlighting of, detection of, preservation of, printing of');

-- "Add a missing check" mends something, and "initial value is wrong" complains. Neither is a feature.
create macro rules.seeming_feature() as
    '^(add|implement)\w* (\w+ )?' || rules.any_of(
        'missing, forgotten, null check, overflow check, bounds check, guard, workaround, fix, bugfix')
    || '|^(\w+ ){1,3}(is|are|was|were) ' || rules.any_of('wrong, incorrect, broken, unsound');

-- A fix that is named beside a feature: "add tabs and fix the cursor". A feature may "fix #12" too.
create macro rules.fix_inside() as
    '(\b(and|also|to|which|that|plus) |[,;&+.-] |\()fix(e[sd]|ing)?( [^#\d]\w*|$)|\bbug ?fix(es)?\b'
    || '|\b(avoid|prevent)\w* (\w+ ){0,2}' || rules.failure_word();

-- In the body. These ignore case themselves, which is faster than lowering every body.
create macro rules.blames_commit(body) as
    case when contains(body, 'ixes: ') then rules.says(body, '(?im)^fixes: +[0-9a-f]{7,}') else false end;

create macro rules.closes_issue() as
    '(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? +(?:issue |bug )?(?:https?://\S+|(?:\S+/\S+)?#\d+|[a-z]+-\d+)';

-- A ticket that a subject names, or an issue that it closes. The "(#12)" of a pull request is neither.
create macro rules.ticket() as '\b[a-z]{2,}-\d+\b|' || rules.closes_issue();

create macro rules.fix_in_body() as '(?i)' || rules.any_of('fix, fixes, fixed, fixing, bugfix');

create macro rules.bug_in_body() as '(?i)' || rules.any_of(
    'bug, regression, crash, crashes, crashed, panic, panics, panicked, segfault*, oops, deadlock*, race, leak, leaks,
    null pointer, npe, incorrect, incorrectly, wrong, wrongly, erroneous*, corrupt*, unsound*, this problem,
    the problem, fails, broke, broken');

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
    || '|(bug ?fix|hotfix|patch|maintenance) release\b)';

create macro rules.bump() as '^(bump|upgrad|updat)';

create macro rules.vendor_update() as rules.any_of(
    'bump*, upgrad*, updat*, sync*, refresh*, import*, vendor, revendor*, re vendor*, merg*, squashed, pull, roll')
    || '|\bto v?\d+\.\d';

create macro rules.prose() as rules.any_of(
    'typo, typos, spelling*, misspell*, grammar, grammatical, wording, doc, docs, javadoc*, rustdoc*, docstring*,
    documentation, readme, changelog, comment, comments, license*, licence*, copyright');

create macro rules.style() as rules.any_of(
    'whitespace*, white space*, indentation, formatting, style, checkstyle, cosmetic*, nit, nits, warning, warnings,
    lint, lints, linter, linting, fmt, rustfmt, gofmt, prettier, pep8, flake8, clippy, eslint, pylint, mypy, pyright,
    findbugs, spotbugs, pmd, error prone, errorprone, sparse, checkpatch');

-- What surrounds the program, and is often said to be fixed too.
create macro rules.scaffolding() as rules.any_of(
    'build, builds, compil*, import, imports, dependenc*, deprecat*, example*, naming, name, names, log, logs, logging,
    message, messages, usage, review, typing, annotation*, cleanup*, minor, unused, unnecessar*, potential*');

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

-- A fix that says that it is not the first try.
create macro rules.retry_wording() as
    '\b(again|for real|follow[- ]?up|(part|take|attempt|try|round) (\d|two|ii)'
    || '|(second|2nd) (try|attempt))\b';
