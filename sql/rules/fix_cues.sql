-- The wording that speaks for or against a fix. Each cue is a constant pattern over lower-case text:
-- DuckDB compiles a constant once, and a pattern from a table for every row.

create macro rules.says(text, cue) as regexp_matches(text, cue);
create macro rules.quote(text, cue) as '"' || trim(regexp_extract(text, cue), ' ,;:&+.') || '"';

-- Phrases that hold a cue's word and are none. They are taken out of the subject first.
create macro rules.false_friends() as
    'https?://\S+|\b(format|add|apply|send|monkey|hot)[- ]patch\w*|\bfixed[- ](point|size|width|length|string|number|rate)s?\b'
    || '|(--|\bauto-?|\bquick[- ]?)fix\w*|\b(bug|crash)[- ](report|track)\w*|\bstack ?overflow\.com'
    || '|\b(fix(e[sd])?|close[sd]?|resolve[sd]?):? (\w+/\w+)?(#|gh-)\d+';

-- For a fix -----------------------------------------------------------------------------------------

create macro rules.fix_word() as '\b((bug|hot)?fix(e[sd]|ing)?|bug(s|gy|ged)?|repair(s|ed|ing)?)\b';

create macro rules.failure_word() as
    '\b(panic(s|k?ed|k?ing)?|crash(e[sd]|ing|ers?)?|overflow(s|ed|ing)?|regress(ions?|e[sd])|unsound(ness|ly)?'
    || '|incorrect(ly|ness)?|wrong(ly)?)\b';

create macro rules.correction_word() as '\bcorrect(s|ed|ing|ions?|ly|ness)?\b';

-- "Patch" is a verb where it opens a clause and has an object.
create macro rules.patch_verb() as '(^|\b(and|to) )patch(e[sd]|ing)? (up|the|an?|around|over|\w+ (in|when|hole|to))\b|^patch(ed|ing)? \w\w\w\w';

create macro rules.symptom() as
    '\b(npe|\w+(pointer|bounds|cast|argument|state|modification)exception|null (pointer|deref\w*|check)|segfault\w*|sigsegv|oops'
    || '|leak(s|ed|ing|age)?|race( condition)?s?|racy|deadlock\w*|hang(s|ing)?|infinite (loop|recursion)|underflow\w*|overrun'
    || '|broken|breakage|corrupt\w*|off[- ]by[- ]one|use[- ]after[- ]free|double[- ]free|out[- ]of[- ]bounds|uninitiali[sz]ed'
    || '|undefined behaviou?r|divi\w+ by zero|cve-\d+|vulnerab\w+|fail(s|ed|ing)|problems?|properly|erroneous\w*|bogus|spurious\w*'
    || '|unexpected\w*|accidental\w*|mistake\w*|work ?around|fixup|unhandled|stuck|won.t|unable to|improper\w*|inadvertent\w*|data loss'
    || '|(does|did|is|are|was|were|can|could)( not|n.t|not) (\w+ )?\w+)\b';

create macro rules.guard() as
    '\b(prevent\w*|guard\w* against|protect\w* against|don.?t|do not|never|ensure[sd]?|make sure|should(n.t)?|must'
    || '|missing|forgot\w*|invalid|bad|too (early|late|many|long|large|small))\b|^(avoid|handle|stop|restore|reject)\w*';

-- A fix that is named beside other work: "add tabs and fix the cursor".
create macro rules.fix_inside() as '(\b(and|also|to|which|that|plus)|[,;&+.-]) (bug ?)?fix(e[sd]|ing)?\b|\bbug ?fix(es)?\b'
    || '|\b(avoid|prevent)\w* (\w+ ){0,2}(panic|crash|overflow|regression|incorrect|wrong|deadlock|race|leak|npe|segfault)\w*';

-- In the body. These ignore case themselves, which is faster than lowering every body.
create macro rules.blames_commit(body) as
    case when contains(body, 'ixes: ') then rules.says(body, '(?im)^fixes: +[0-9a-f]{7,}') else false end;
create macro rules.fixes_issue() as '(?i)\bfix(e[sd])?:? +(issue )?(https?://\S+|(\S+/\S+)?#\d+|[a-z]+-\d+)';
create macro rules.closes_issue() as '(?i)\b(close|resolve)[sd]?:? +(issue )?(https?://\S+|(\S+/\S+)?#\d+|[a-z]+-\d+)';
create macro rules.fix_in_body() as
    '(?i)\b(fix(e[sd])?|(a|the|this) bug|regression|crash(e[sd])?|panic(s|ked)?|segfault\w*|oops|deadlocks?|race condition'
    || '|(memory|resource) leak|null pointer|npe|incorrect(ly)?|wrong(ly)?|erroneous(ly)?|corrupt\w*|unsound\w*|fails|broken?'
    || '|(this|the) problem)\b';

-- Against a fix ---------------------------------------------------------------------------------------

create macro rules.revert() as '^(revert(s|ed|ing)?|back(ed)? ?out|roll(ed)? ?back)\b';

create macro rules.release() as
    '^((\S+[-@ ])?v?\d+\.\d+(\.\d+\S*)?$|release[sd]?( \S+)? v?\d|release$|(prepare|bump|cut)\w*( \S+){0,3} (release|version)\b|version (bump|packages|v?\d)'
    || '|prepare( \S+){0,2} v?\d+\.\d|bump to v?\d|publish( \S+)? v?\d)';

create macro rules.about_prose() as
    '\b(typos?|spelling\w*|misspell\w*|grammar|wording|(java|kernel-|rust)?docs?|docstrings?|documentation|readme|changelog'
    || '|comments?|licen[sc]es?|copyright)\b';

create macro rules.about_style() as
    '\b(white ?spaces?|indentation|formatting|(cod(e|ing) |check)style|style|cosmetics?|rustfmt|gofmt|prettier|fmt|pep8'
    || '|warnings?|clippy|(es|py)?lint(s|er|ing)?|findbugs|sparse|checkpatch|nits?)\b';

-- What is fixed is the prose or the style itself, and not code that handles them.
create macro rules.fix_of(thing) as
    '\b(fix\w*|correct\w*|wrong|incorrect)[ :]+(up )?(\S+ ){0,2}?' || thing || '($|[^ \w]| (in|and|of|for|on|about|with|from|when|issues?|errors?|\W))'
    || '|' || thing || ' (fix|correction)\w*';

create macro rules.feature() as
    '^(add(s|ed|ing)?|implement\w*|introduc\w+|support\w*|new|creat(e|es|ed|ing)|allow\w*|enabl\w+|provid\w+|expos\w+'
    || '|teach|initial|stabili[sz]e|impl)\b';

-- Adding these mends something, and is no feature.
create macro rules.adds_safeguard() as '^add\w* (\w+ )?(missing|forgotten|null check|guard|workaround|(bug ?)?fix'
    || '|(overflow|underflow|bounds?) (check|guard)|(check|guard)s? (for|against) (\w+ )?(overflow|panic|crash|null))';

create macro rules.refactoring() as
    '^(refactor\w*|renam\w+|mov(e|es|ed|ing)|extract\w*|simplif\w+|clean\w*|tidy|reorgani[sz]\w+|restructur\w+|split|inline'
    || '|convert\w*|replac\w+|deprecat\w+|optimi[sz]\w+|speed|rewrit\w+|factor|unify|consolidat\w+|migrat\w+|port'
    || '|(remov|delet|drop)\w*)\b';

create macro rules.upkeep() as '^(updat\w+|upgrad\w+|bump\w*|improv\w+|document\w*|reduc\w+|switch|prepare|test\w*|clarif\w+|better|suggest|permit)\b';
