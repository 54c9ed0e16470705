-- What a file is for, by its path in lower case. The first rule that matches decides.

create macro rules.is_vendored(path) as regexp_matches(path,
    '(^|/)(vendor|vendored|_vendor|third[-_]?party|3rdparty|node_modules|bower_components|site-packages'
    || '|pods|carthage|godeps|\.yarn)/|^(external|extern|deps)/');

create macro rules.is_ci(path) as regexp_matches(path,
    '^(\.?ci|\.circleci|\.buildkite|\.woodpecker|\.gitlab/ci|\.github/(workflows|actions|scripts))/'
    || '|(^|/)(\.(travis|cirrus|drone|gitlab-ci|woodpecker)|\.?appveyor|\.?codecov|\.?azure-pipelines[^/]*'
    || '|bitbucket-pipelines|dependabot)\.ya?ml$|(^|/)jenkinsfile$');

create macro rules.is_dependency(path) as regexp_matches(path,
    '\.(lock|lockb|lockfile|gemspec|podspec|cabal|csproj|fsproj|nuspec|opam)$'
    || '|(^|/)(cargo\.toml|package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|go\.(mod|sum|work)'
    || '|pyproject\.toml|setup\.(py|cfg)|pipfile|(requirements|constraints)([-_./][^/]*)?\.(txt|in)|gemfile|podfile'
    || '|composer\.json|pom\.xml|ivy\.xml|build\.(gradle(\.kts)?|sbt|zig\.zon)|libs\.versions\.toml|mix\.exs'
    || '|pubspec\.yaml|package\.(swift|resolved)|packages\.(config|lock\.json)|conanfile\.(txt|py)|vcpkg\.json'
    || '|environment\.ya?ml|project\.clj|deps\.edn|\.gitmodules)$');

create macro rules.is_generated(path) as regexp_matches(path,
    '(^|/)(dist|generated|__generated__|__pycache__)/|^target/'
    || '|([._-]generated|_pb2|_pb2_grpc|\.(gen|pb|g|designer|min|bundle))\.[a-z]+$|\.(js|css)\.map$|(^|/)zz_generated');

create macro rules.is_prose(path) as regexp_matches(path,
    '\.(md|markdown|mdx|mdoc|rst|adoc|asciidoc|txt|tex|texi|org|rdoc|pod|pdf|man|apt|[1-9])$'
    || '|(^|/)(readme|changelog|changes|news|history|licen[sc]e|copying|authors|contributors|notice|todo|faq'
    || '|maintainers|thanks|install|unlicense|relnotes|release[-_]?notes|whatsnew|credits)([-_.][a-z0-9]{0,6})?$')
    and not regexp_matches(path, '(^|/)cmakelists\.txt$');

create macro rules.is_code(path) as regexp_matches(path,
    '\.(rs|py|pyi|pyx|[cm]?[jt]sx?|vue|svelte|astro|go|c|h|cc|cpp|cxx|hh|hpp|hxx|inl|cu|m|mm|java|kt|kts|scala'
    || '|groovy|clj[sc]?|cs|fs|vb|swift|dart|rb|erb|haml|php|pl|pm|perl|lua|r|jl|exs?|erl|hrl|hs|mli?|elm|nim|zig'
    || '|d|vala|sh|bash|zsh|fish|nu|ps1|psm1|bat|tcl|sql|el|lisp|scm|rkt|vim|f|f90|s|asm|sol|v|sv|vhdl?|proto|y|l'
    || '|css|scss|sass|less|html?|jsp|hbs|jinja2?|j2|twig|glsl|wgsl|hlsl|coffee|cr|pas|gd|gleam|tf|nix|ipynb)$');

create macro rules.is_indented_language(path) as
    regexp_matches(path, '\.(pyi?|ya?ml|hs|nim|fs|coffee|sass|haml|gd|mk)$|Makefile$');

-- A plan's folder is named for the work, which may be to add tests.
create macro rules.is_among_plans(path) as regexp_matches(path,
    '(^|/)\.?(plans?|planning|backlog|changes|specs|tasks|stories|epics|features|proposals|rfcs|keps|adrs?|decisions)/'
    || '(.*/)?([^/]*[-_.]tests|tests-[^/]*)/.*\.(md|markdown|mdx|mdoc|rst|adoc|ya?ml)$');

-- `spec` holds tests in Ruby and JavaScript, and specifications elsewhere. A Python package's own `test.py` is shipped.
create macro rules.is_test(path, written_path) as
    regexp_matches(path,
        '(^|/)(tests?|__tests?__|__mocks__|__snapshots__|__fixtures__|test[-_]?(data|suite|cases|utils?|helpers?)'
        || '|fixtures?|e2e|fuzz|androidtest)/|^t/')
    or (regexp_matches(path, '(^|/)([^/]*[-_.]tests|tests-[^/]*)/') and not rules.is_among_plans(path))
    or regexp_matches(path, '\.(snap|feature|bats|t)$')
    or (rules.is_code(path) and not regexp_matches(path, '(^|/)src/[^/]+/test\.py$') and (
        regexp_matches(path, '(^|/)(specs?/|(test[-_][^/]*|tests?|conftest)\.[a-z]+$)')
        or regexp_matches(path, '[-_.](tests?|spec|unittest|test-d)\.[a-z]+$')
        or regexp_matches(written_path, '([a-z0-9](Tests?|TestCase|IT)\.[a-z]+|[a-z0-9]Spec\.(scala|groovy|kt|hs))$')));

-- Java packages are often named `example`, and that is no sign of one.
create macro rules.is_example(path) as regexp_matches(regexp_replace(path, '\b(com|org|net)/examples?/', ''),
    '(^|/)(examples?|samples?|demos?|bench|benches|benchmarks?|benchsuite)/');

-- A module of the product may be called `doc` too.
create macro rules.is_in_docs(path) as regexp_matches(path, '(^|/)(docs?|documentation|xdocs?|man|\.changeset)/')
    and not regexp_matches(path, '(^|/)(src|lib)/(.*/)?(docs?|man)/|\.go$');

create macro rules.is_config(path) as regexp_matches(path,
    '\.(toml|ya?ml|json[c5]?|ini|cfg|conf|config|properties|xml|plist|env|mk|mak|cmake|am|ac|m4|in|bazel|bzl|gradle'
    || '|sln|vcxproj|pbxproj|iml|props|targets)$|(^|/)\.[^/]*$|\.config\.[cm]?[jt]s$'
    || '|(^|/)(debian|brew|homebrewformula)/|(^|/)(cmakelists\.txt|meson\.build)$'
    || '|(^|/)((gnu)?makefile|dockerfile|containerfile)(\.[a-z]+)?$'
    || '|(^|/)(justfile|rakefile|procfile|vagrantfile|kconfig|configure|codeowners|build)$');

create macro rules.role(path) as case
    when rules.is_vendored(lower(path)) then 'vendored'
    when rules.is_ci(lower(path)) then 'ci'
    when rules.is_dependency(lower(path)) then 'dependency'
    when rules.is_test(lower(path), path) then 'test'
    when rules.is_generated(lower(path)) then 'generated'
    when rules.is_prose(lower(path)) and not rules.is_code(lower(path)) then 'doc'
    when rules.is_example(lower(path)) then 'example'
    when rules.is_in_docs(lower(path)) then 'doc'
    when rules.is_config(lower(path)) then 'config'
    when rules.is_code(lower(path)) or regexp_matches(path, '(^|/)bin/[^./]+$') then 'source'
    else 'other'
end;

-- Fixtures and other people's code hold files that look like plans, and are none of this team's.
create macro rules.may_hold_entities(role, is_included) as is_included or role not in ('test', 'vendored');

-- Nobody in this project wrote the functions of these files.
create macro rules.has_own_functions(role) as coalesce(role, 'other') not in ('generated', 'vendored');
