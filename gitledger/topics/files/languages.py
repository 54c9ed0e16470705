"""The languages that files are written in."""

from gitledger.topics.patterns import Pattern

_CODE = Pattern(
    r"(?i)\.(rs|py|pyi|pyx|[cm]?[jt]sx?|vue|svelte|astro|go|c|h|cc|cpp|cxx|hh|hpp|hxx|inl|cu|m|mm|java|kt|kts|scala"
    r"|groovy|clj[sc]?|cs|fs|vb|swift|dart|rb|erb|haml|php|pl|pm|perl|lua|r|jl|exs?|erl|hrl|hs|mli?|elm|nim|zig"
    r"|d|vala|sh|bash|zsh|fish|nu|ps1|psm1|bat|tcl|sql|el|lisp|scm|rkt|vim|f|f90|s|asm|sol|v|sv|vhdl?|proto|y|l"
    r"|css|scss|sass|less|html?|jsp|hbs|jinja2?|j2|twig|glsl|wgsl|hlsl|coffee|cr|pas|gd|gleam|tf|nix|ipynb)$"
)
_INDENTED = Pattern(r"\.(pyi?|ya?ml|hs|nim|fs|coffee|sass|haml|gd|mk)$|Makefile$")


def is_code(path: str) -> bool:
    """Tell whether a file is in a programming language."""
    return _CODE.is_in(path)


def is_indented(path: str) -> bool:
    """Tell whether indentation is syntax in a file."""
    return _INDENTED.is_in(path)
