-- The wording that speaks for or against a fix. Each cue is a constant pattern over lower-case text:
-- DuckDB compiles a constant once, and a pattern from a table for every row.

create macro rules.says(text, cue) as regexp_matches(text, cue);
create macro rules.quote(text, cue) as '"' || trim(regexp_extract(text, cue), ' ,;:&+.(') || '"';

-- Phrases that hold a cue's word and are none. They are taken out of the subject first.
create macro rules.false_friends() as
    'https?://\S+|\bstack ?overflow\.com|(--|\bauto-?)fix\w*|\b(bug|crash)[- ](report|track)\w*'
    || '|\bpanic messages?|\bfixed-[a-z]+|\b(a|use|to|for|with|of) fixed\b';

-- For a fix ---------------------------------------------------------------------------------------------

create macro rules.fix_word() as '\b((bug|hot)?fix(e[sd]|ing)?|bug(s|gy|ged)?|repair(s|ed|ing)?)\b';

create macro rules.failure_word() as
    '\b(panic(s|k?ed|k?ing)?|crash(e[sd]|ing|ers?)?|overflow(s|ed|ing)?|regress(ions?|e[sd]|ing)|unsound(ness|ly)?'
    || '|incorrect(ly|ness)?|wrong(ly)?)\b';

create macro rules.correction_word() as '\bcorrect(s|ed|ing|ions?|ly|ness)?\b';

-- "Patch" is a verb where it opens a clause and has an object.
create macro rules.patch_verb() as
    '(^|\b(and|to) )patch(e[sd]|ing)? (up|the|an?|around|over|\w+ (in|when|hole|to))\b|^patch(ed|ing)? \w\w\w\w';

create macro rules.symptom() as
    '\b(npe|\w+(pointer|bounds|cast|argument|state|modification)exception|null (pointer|deref\w*|check)'
    || '|segfault\w*|sigsegv|oops|leak(s|ed|ing|age)?|race( condition)?s?|racy|deadlock\w*|hang(s|ing)?|stuck'
    || '|infinite (loop|recursion)|underflow\w*|overrun|off[- ]by[- ]one|out[- ]of[- ]bounds|divi\w+ by zero'
    || '|use[- ]after[- ]free|double[- ]free|uninitiali[sz]ed|undefined behaviou?r|cve-\d+|vulnerab\w+|data loss'
    || '|broken|breakage|corrupt\w*|fail(s|ed|ing)|problems?|(im)?properly|improper|erroneous\w*|bogus|spurious\w*'
    || '|unexpected\w*|unhandled|accidental\w*|inadvertent\w*|mistake\w*|work ?around|fixup'
    || '|won.t|unable to|(does|did|is|are|was|were|can|could)( not|n.t|not) (\w+ )?\w+)\b';

create macro rules.guard() as
    '\b(prevent\w*|(guard|protect)\w* against|don.?t|do not|never|ensure[sd]?|make sure|should(n.t)?|must|missing'
    || '|forgot\w*|invalid|bad|too (early|late|many|long|large|small))\b|^(avoid|handle|stop|restore|reject)\w*';

-- What is mended is the program, also if the subject goes on to name comments or formatting.
create macro rules.behaviour() as
    '\b(crash|panic|overflow|unsound|segfault|deadlock|leak)\w*|\b(race|hang|npe)s?\b'
    || '|\b(pars|handl|render|match|highlight|detect|preserv|print)(ing|e?ion|ation) of\b';

-- "Initial value is wrong" complains, whatever its first word.
create macro rules.complaint() as '^(\w+ ){1,3}(is|are|was|were) (wrong|incorrect|broken|unsound)\b';

-- A fix that is named beside a feature: "add tabs and fix the cursor". A feature may "fix #12" too.
create macro rules.fix_inside() as
    '(\b(and|also|to|which|that|plus) |[,;&+.-] |\()fix(e[sd]|ing)?( [^#\d]\w*|$)|\bbug ?fix(es)?\b'
    || '|\b(avoid|prevent)\w* (\w+ ){0,2}(panic|crash|overflow|regression|incorrect|wrong|deadlock|race|leak|npe)\w*';

-- In the body. These ignore case themselves, which is faster than lowering every body.
create macro rules.blames_commit(body) as
    case when contains(body, 'ixes: ') then rules.says(body, '(?im)^fixes: +[0-9a-f]{7,}') else false end;

create macro rules.issue() as ':? +(issue )?(https?://\S+|(\S+/\S+)?#\d+|[a-z]+-\d+)';
create macro rules.fixes_issue() as '(?i)\bfix(e[sd])?' || rules.issue();
create macro rules.closes_issue() as '(?i)\b(close|resolve)[sd]?' || rules.issue();
create macro rules.settles_issue() as rules.fixes_issue() || '|' || rules.closes_issue();

create macro rules.bug_in_body() as
    '(?i)\b((an?|the|this) (\w+ )?bug|regression|crash(e[sd])?|panic(s|ked)?|segfault\w*|oops|deadlocks?|race condition'
    || '|(memory|resource) leak|null pointer|npe|incorrect(ly)?|wrong(ly)?|erroneous(ly)?|corrupt\w*|unsound\w*)\b';

create macro rules.fix_in_body() as rules.bug_in_body() || '|\b(fix(e[sd])?|(this|the) problem|fails|broken?)\b';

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

create macro rules.prose() as
    '\b(typos?|spelling\w*|misspell\w*|grammar|wording|(java|kernel-|rust)?docs?|docstrings?|documentation|readme'
    || '|changelog|comments?|licen[sc]es?|copyright)\b';

create macro rules.style() as
    '\b(white ?spaces?|indentation|formatting|(cod(e|ing) |check)style|style|cosmetics?|rustfmt|gofmt|prettier|fmt'
    || '|pep8|warnings?|clippy|(es|py)?lint(s|er|ing)?|findbugs|sparse|checkpatch|nits?)\b';

-- The thing itself is fixed, as in "fix a comment", and not code that handles it, as in "fix comment parsing".
create macro rules.fix_of(thing, followers) as
    '\b(fix\w*|correct\w*|wrong|incorrect)[ :]+(up )?(\S+ ){0,2}?' || thing
    || '($|[^ \w]| (in|and|on|from|when|issues?|errors?|' || followers || '))|' || thing || ' (fix|correction)\w*';

create macro rules.fix_of_prose() as rules.fix_of(rules.prose(), '\W|of|for|about|with');

-- "The formatting of numbers" is what a program does.
create macro rules.fix_of_style() as rules.fix_of(rules.style(), '\W');

create macro rules.feature() as
    '^((add|implement|support|allow)(s|ed|ing)?|(introduc|creat|enabl|provid|expos)(e|es|ed|ing)'
    || '|implementation|introduction|new|teach|initial|stabili[sz]e|impl)\b';

-- Adding these mends something, and is no feature.
create macro rules.adds_safeguard() as
    '^(add|implement)\w* (\w+ )?(missing|forgotten|null check|guard|workaround|(bug ?)?fix\b'
    || '|(overflow|underflow|bounds?) (check|guard)|checks? (for|against) (\w+ )?(overflow|panic|crash|null))';

create macro rules.refactoring() as
    '^(refactor\w*|renam\w+|mov(e|es|ed|ing)|extract\w*|simplif\w+|clean\w*|tidy|reorgani[sz]\w+|restructur\w+|split'
    || '|inline|convert\w*|replac\w+|deprecat\w+|optimi[sz]\w+|speed|rewrit\w+|factor|unify|consolidat\w+|migrat\w+'
    || '|port|(remov|delet|drop)\w*)\b';

create macro rules.upkeep() as
    '^(updat\w+|upgrad\w+|bump\w*|improv\w+|document\w*|reduc\w+|switch|prepare|test\w*|clarif\w+|better|suggest'
    || '|permit)\b';
