"""Assigns each path a role such as source, test or doc.

The globs in the settings take precedence. Otherwise the first rule in `role_of` that matches decides.
"""

from collections.abc import Callable, Collection, Mapping, Sequence

from gitledger.config import compile_globs
from gitledger.topics.files.changelog_names import CHANGELOG_NAME, is_surely_a_fragment
from gitledger.topics.files.languages import Language, language_of
from gitledger.topics.patterns import Pattern, PatternSet, lower

# These patterns are matched against the path in lower case.
_RULES = PatternSet()
_VENDORED = _RULES.add(
    r"(^|/)(vendor|vendored|_vendor|third[-_]?party|3rdparty|node_modules|bower_components|site-packages"
    r"|pods|carthage|godeps|\.yarn)/|^(external|extern|deps)/"
)
_CI = _RULES.add(
    r"^(\.?ci|\.circleci|\.buildkite|\.woodpecker|\.gitlab/ci|\.github/(workflows|actions|scripts))/"
    r"|(^|/)(\.(travis|cirrus|drone|gitlab-ci|woodpecker)|\.?appveyor|\.?codecov|\.?azure-pipelines[^/]*"
    r"|bitbucket-pipelines|dependabot)\.ya?ml$|(^|/)jenkinsfile$"
)
_DEPENDENCY = _RULES.add(
    r"\.(lock|lockb|lockfile|gemspec|podspec|cabal|csproj|fsproj|nuspec|opam)$"
    r"|(^|/)(cargo\.toml|package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|go\.(mod|sum|work)"
    r"|pyproject\.toml|setup\.(py|cfg)|pipfile|(requirements|constraints)([-_./][^/]*)?\.(txt|in)|gemfile|podfile"
    r"|composer\.json|pom\.xml|ivy\.xml|build\.(gradle(\.kts)?|sbt|zig\.zon)|libs\.versions\.toml|mix\.exs"
    r"|pubspec\.yaml|package\.(swift|resolved)|packages\.(config|lock\.json)|conanfile\.(txt|py)|vcpkg\.json"
    r"|(deno|jsr)\.json|chart\.yaml|environment\.ya?ml|project\.clj|deps\.edn|\.gitmodules)$"
)
_GENERATED = _RULES.add(
    r"(^|/)(dist|generated|__generated__|__pycache__)/|^target/|(^|/)zz_generated"
    r"|([._-]generated|_pb2|_pb2_grpc|\.(gen|pb|g|designer|min|bundle))\.[a-z]+$|\.(js|css)\.map$"
)
_NAMED_AS_PROSE = _RULES.add(
    rf"(^|/)(readme|{CHANGELOG_NAME}|licen[sc]e|copying|authors|contributors|notice|todo|faq"
    r"|maintainers|thanks|install|unlicense|credits)([-_.][a-z0-9]{0,6})?$"
)
_CMAKE_LISTS = _RULES.add(r"(^|/)cmakelists\.txt$")
_DOCS_FOLDER = _RULES.add(r"(^|/)(docs?|documentation|xdocs?|man|\.changeset)/")
_MODULE_CALLED_DOC = _RULES.add(r"(^|/)(src|lib)/(.*/)?(docs?|man)/|\.go$")
_EXAMPLES_FOLDER = _RULES.add(r"(^|/)(examples?|samples?|demos?|bench|benches|benchmarks?|benchsuite)/")
_NAMED_AS_CONFIG = _RULES.add(
    r"(^|/)\.[^/]*$|\.config\.[cm]?[jt]s$|-lock\.(json|yaml)$"
    r"|(^|/)(debian|brew|homebrewformula)/|(^|/)(cmakelists\.txt|meson\.build)$"
    r"|(^|/)((gnu)?makefile|dockerfile|containerfile)(\.[a-z]+)?$"
    r"|(^|/)(justfile|rakefile|procfile|vagrantfile|kconfig|configure|codeowners|build)$"
)

_TEST_FOLDER = _RULES.add(
    r"(^|/)(tests?|__tests?__|__mocks__|__snapshots__|__fixtures__|test[-_]?(data|suite|cases|utils?|helpers?)"
    r"|fixtures?|e2e|fuzz|androidtest)/|^t/"
)
_FOLDER_NAMED_FOR_TESTS = _RULES.add(r"(^|/)([^/]*[-_.]tests|tests-[^/]*)/")
# A folder such as `plans/add-tests/` is named after a task, and holds no tests.
_PLAN_TO_ADD_TESTS = _RULES.add(
    r"(^|/)\.?(plans?|planning|backlog|changes|specs|tasks|stories|epics|features|proposals|rfcs|keps|adrs?|decisions)/"
    r"(.*/)?([^/]*[-_.]tests|tests-[^/]*)/.*\.(md|markdown|mdx|mdoc|rst|adoc|ya?ml)$"
)
# The next two patterns apply only to code: `spec/` holds tests in Ruby and JavaScript, but specifications elsewhere.
_NAMED_AS_A_TEST = _RULES.add(
    r"(^|/)(specs?/|(test[-_][^/]*|tests?|conftest)\.[a-z]+$)|[-_.](tests?|spec|unittest|test-d)\.[a-z]+$"
)
# A library may ship helpers for the tests of its users.
_SHIPPED_TEST_MODULE = _RULES.add(r"(^|/)(src|lib)/[^/]+/test\.(py|rb|ex)$")
# Towncrier names a changelog fragment after its issue and its type, as in `12.feature`. That is not a Cucumber test.
_NEWS_FRAGMENT = _RULES.add(r"(^|/)\d+\.feature$")

# These patterns are matched against the path in its original case.
_TEST_CLASS = Pattern(r"([a-z0-9](Tests?|TestCase|IT)\.[a-z]+|[a-z0-9]Spec\.(scala|groovy|kt|hs))$")
_PROGRAM = Pattern(r"(^|/)bin/[^./]+$")
_JAVA_EXAMPLE_PACKAGE = Pattern(r"\b(com|org|net)/examples?/")


def role_finder(globs: Mapping[str, Sequence[str]]) -> Callable[[str], str]:
    """Return a function from a path to its role. If several roles' `globs` match, the alphabetically first wins."""
    matchers = {role: compile_globs(patterns) for role, patterns in sorted(globs.items())}
    return lambda path: next((role for role, matches in matchers.items() if matches(path)), None) or role_of(path)


def role_of(path: str) -> str:
    """Return the role that the built-in rules give a path.

    >>> role_of("src/cart.py"), role_of("src/CartTest.java"), role_of("vendor/zlib/test/a.c")
    ('source', 'test', 'vendored')
    """
    found, language = _RULES.found_in(lower(path)), language_of(path)
    is_prose = language.kind == "prose" or (_NAMED_AS_PROSE in found and language.kind != "code")
    is_example = _EXAMPLES_FOLDER in found and _EXAMPLES_FOLDER.is_in(
        _JAVA_EXAMPLE_PACKAGE.replace(lower(path), "", only_first=True)  # Java packages are often named so.
    )
    rules = (
        ("vendored", _VENDORED in found),
        ("ci", _CI in found),
        ("dependency", _DEPENDENCY in found),
        ("doc", _NEWS_FRAGMENT in found or is_surely_a_fragment(path)),
        ("test", _is_test(path, language, found)),
        ("generated", _GENERATED in found),
        ("doc", is_prose and _CMAKE_LISTS not in found),
        ("example", is_example),
        ("doc", _DOCS_FOLDER in found and _MODULE_CALLED_DOC not in found),
        ("config", language.kind == "settings" or _NAMED_AS_CONFIG in found),
        ("source", language.kind == "code" or _PROGRAM.is_in(path)),
    )
    return next((role for role, holds in rules if holds), "other")


def is_dependency_file(path: str) -> bool:
    """Tell whether a path is that of a manifest or a lock file."""
    return _DEPENDENCY in _RULES.found_in(lower(path))


def _is_test(path: str, language: Language, found: Collection[Pattern]) -> bool:
    if language.is_only_for_tests or _TEST_FOLDER in found:
        return True
    if _FOLDER_NAMED_FOR_TESTS in found and _PLAN_TO_ADD_TESTS not in found:
        return True
    may_be_named_so = language.kind == "code" and _SHIPPED_TEST_MODULE not in found
    return may_be_named_so and (_NAMED_AS_A_TEST in found or _TEST_CLASS.is_in(path))
