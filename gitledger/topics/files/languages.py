"""The table of languages, which the code for roles, comments, layout, tests and functions all consults.

It affects what the layers `changes`, `lines` and `functions` store, so after changing it you may need to raise their
versions.
"""

from functools import lru_cache
from typing import Literal, NamedTuple


class Language(NamedTuple):
    """What is known of a language. Where a field is None, the rules that need it leave the file alone."""

    endings: str
    """Lower-case extensions with their dots, separated by spaces. An entry without a dot is a whole file name."""
    kind: Literal["code", "settings", "prose", "data", "other"] = "code"
    comments: Literal["slashes", "hash", "python"] | None = None
    """The syntax of comments. `comments.py` has the patterns."""
    tokens: Literal["either quotes", "expanding quotes", "spaced"] | None = None
    """How quotes and spaces matter when two pieces of code are compared apart from their layout.

    - "either quotes": 'a' and "a" are the same string.
    - "expanding quotes": they are too, unless they contain a variable or an escape, which only double quotes expand.
    - "spaced": a space between two tokens has a meaning, as in `$dir /tmp` or `.a .b`.
    """
    has_optional_semicolons: bool = False
    is_indented: bool = False
    """Whether indentation is syntax."""
    tests: tuple[str, ...] = ()
    """Patterns that match the start of a line which declares a test."""
    has_inline_tests: bool = False
    """Whether tests stand inside source files, marked as Rust marks them."""
    is_only_for_tests: bool = False
    grammar: str | None = None
    """The name of its tree-sitter grammar in `functions/grammars.py`."""


_TEST_CALL = r"""(?:it|test)[( ]["'`]"""
_TEST_METHOD = r"def test"
_TEST_ANNOTATION = r"@(?:Parameterized)?Test\b"
_TEST_FUNCTION = r"func [Tt]est"
_TEST_MACRO = r"TEST(?:_F|_P|_CASE)?\("

_PYTHON = Language("", comments="python", tokens="either quotes", is_indented=True)
_SCRIPT = Language("", comments="slashes", tokens="either quotes", has_optional_semicolons=True, tests=(_TEST_CALL,))

LANGUAGES = {
    "Python": _PYTHON._replace(endings=".py .pyi .pyw", tests=(_TEST_METHOD, "async def test"), grammar="python"),
    "Cython": _PYTHON._replace(endings=".pyx"),
    "JavaScript": _SCRIPT._replace(endings=".js .jsx .mjs .cjs", grammar="javascript"),
    "TypeScript": _SCRIPT._replace(endings=".ts .mts .cts", grammar="typescript"),
    "TSX": _SCRIPT._replace(endings=".tsx", grammar="tsx"),
    "Vue and Svelte": _SCRIPT._replace(endings=".vue .svelte", comments=None),
    "Rust": Language(
        ".rs",
        comments="slashes",
        tests=(r"#\[(?:\w+::)*(?:rs|wasm_bindgen_)?test(?:_case)?\b",),
        has_inline_tests=True,
        grammar="rust",
    ),
    "Go": Language(".go", comments="slashes", tests=(_TEST_FUNCTION,), grammar="go"),
    "C": Language(".c", comments="slashes", tests=(_TEST_MACRO,), grammar="c"),
    # A header may be C too, and the grammar of C++ reads nearly all of that.
    "C++": Language(
        ".h .cc .cpp .cxx .cppm .ixx .hh .hpp .hxx .inl .ipp .tpp",
        comments="slashes",
        tests=(_TEST_MACRO,),
        grammar="cpp",
    ),
    "CUDA and Objective-C++": Language(".cu .mm", comments="slashes"),
    "C#": Language(".cs", comments="slashes", tests=(r"\[(?:Test|Fact|Theory)\w*\]",), grammar="c_sharp"),
    "Java": Language(".java", comments="slashes", tests=(_TEST_ANNOTATION,), grammar="java"),
    "Kotlin": Language(".kt .kts", comments="slashes", tests=(_TEST_ANNOTATION,)),
    "Scala": Language(".scala", comments="slashes", tests=(_TEST_CALL,)),
    "Groovy": Language(".groovy", tokens="expanding quotes", tests=(_TEST_METHOD,)),
    "Swift": Language(".swift", comments="slashes", tests=(_TEST_FUNCTION,)),
    "Dart": Language(".dart", comments="slashes", tokens="either quotes", tests=(_TEST_CALL,)),
    "D": Language(".d", tests=(r"unittest \{",)),
    "PHP": Language(
        ".php", comments="slashes", tokens="expanding quotes", tests=("public function test",), grammar="php"
    ),
    "Ruby": Language(
        ".rb .rake", comments="hash", tokens="expanding quotes", tests=(_TEST_METHOD, _TEST_CALL), grammar="ruby"
    ),
    "Perl": Language(".pl .pm .perl", tokens="expanding quotes"),
    "Lua and R": Language(".lua .r", tokens="either quotes"),
    "Shell": Language(".sh .bash .zsh", comments="hash", tokens="spaced", tests=("test_expect_",)),
    "Other shells": Language(".fish .bat .ps1 .psm1", tokens="spaced"),
    "Test scripts": Language(".t .bats", is_only_for_tests=True),
    "HTML": Language(".html .htm", tokens="either quotes"),
    "Style sheets": Language(".css .scss .less", tokens="spaced"),
    "Other indented languages": Language(".hs .nim .fs .coffee .cjsx .sass .haml .gd", is_indented=True),
    "Other languages": Language(
        """.astro .m .clj .cljs .cljc .vb .erb .jl .ex .exs .erl .hrl .ml .mli .elm .zig .vala .nu .tcl .sql .el .lisp
        .scm .rkt .vim .f .f90 .s .asm .sol .v .sv .vhd .vhdl .proto .y .l .jsp .hbs .jinja .jinja2 .j2 .twig .glsl
        .wgsl .hlsl .cr .pas .gleam .tf .nix .ipynb"""
    ),
    "YAML": Language(".yml .yaml", "settings", tokens="expanding quotes", is_indented=True),
    "TOML": Language(".toml", "settings", comments="hash", tokens="expanding quotes"),
    "Gradle": Language(".gradle", "settings", tokens="expanding quotes"),
    "Make": Language(".mk .mak .makefile makefile gnumakefile", "settings", is_indented=True),
    "Other settings": Language(
        """.json .jsonc .json5 .ini .cfg .conf .config .properties .xml .plist .env .cmake .am .ac .m4 .in .bazel .bzl
        .sln .vcxproj .pbxproj .iml .props .targets""",
        "settings",
    ),
    "Prose": Language(
        """.md .markdown .mdx .mdoc .rst .adoc .asciidoc .txt .tex .texi .org .rdoc .pod .pdf .man .apt
        .1 .2 .3 .4 .5 .6 .7 .8 .9""",
        "prose",
    ),
    "Snapshots and scenarios": Language(".snap .feature", "other", is_only_for_tests=True),
    "Data": Language(".po .pot .svg .csv .lock", "data"),
}

_UNKNOWN = Language("", "other")
_LOCK_FILES = ("-lock.json", "-lock.yaml")
_BY_ENDING = {ending: language for language in LANGUAGES.values() for ending in language.endings.split()}


@lru_cache(maxsize=8192)
def language_of(path: str) -> Language:
    """Return the language of a file, by its name in any letter case.

    >>> language_of("src/Cart.MTS").grammar, language_of("LICENSE").kind
    ('typescript', 'other')
    """
    name = path[path.rfind("/") + 1 :].lower()
    if name.endswith(_LOCK_FILES):
        return LANGUAGES["Data"]
    return _BY_ENDING.get(name[max(name.rfind("."), 0) :], _UNKNOWN)


def is_code(path: str) -> bool:
    """Tell whether a file is in a programming language."""
    return language_of(path).kind == "code"
