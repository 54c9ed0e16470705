"""A tree-sitter query for each language, which finds its functions. The grammars come with the extra `functions`.

`outline.py` interprets these captures:

@function   A function. A declaration without a body is not one.
@scope      A class, module or the like, whose name is put before the names of the functions inside it.
@name       The name of the function or scope.
@owner      A qualifier to put before the name, such as the receiver type of a Go method.
@value      Like @function, but only outside all functions. Inside one it is a closure, and belongs to that function.
@holder     Like @scope, but only outside all functions. Inside one it is local data.
@lead_in    A decorator, attribute or the like that the grammar puts before a function's node and not inside it.
@items      The body of a Rust macro, which is parsed again to find the functions in it.
@branch     Adds one to the complexity of the function around it.
@choice     A `match` or the like that must take one of its arms. It subtracts one, so n arms add n - 1.
@preprocessor_condition
            The condition of an `#if` or `#elif`. Branches inside it do not count.
"""

import re
from collections.abc import Callable
from functools import cached_property

import tree_sitter_c
import tree_sitter_c_sharp
import tree_sitter_cpp
import tree_sitter_go
import tree_sitter_java
import tree_sitter_javascript
import tree_sitter_php
import tree_sitter_python
import tree_sitter_ruby
import tree_sitter_rust
import tree_sitter_typescript
from attrs import frozen
from tree_sitter import Language, Query

from gitledger.topics.files.languages import language_of


@frozen(eq=False)
class Grammar:
    """A language's tree-sitter grammar, and the query that finds its functions."""

    load: Callable[[], object]
    patterns: str
    noise: re.Pattern[bytes] | None = None
    """Matches syntax that the grammar cannot parse. The captured text is replaced with spaces before parsing."""

    @cached_property
    def language(self) -> Language:
        return Language(self.load())

    @cached_property
    def query(self) -> Query:
        return Query(self.language, self.patterns)


_PYTHON = """
(function_definition name: (_) @name) @function
(class_definition name: (_) @name) @scope
(decorator) @lead_in
["if" "elif" "for" "while" "except" "finally" "case" "and" "or"] @branch
"""
_LITERALS = "(arrow_function) @function (function_expression) @function (generator_function) @function"
_IN_A_CALL = f"(arguments . [{_LITERALS} (call_expression arguments: (arguments . [{_LITERALS}]))])"
# In `x = f(() => ...)`, `x` is not necessarily a function. It counts as one if `f` is one of these known wrappers, or
# (see the query) if `x` is capitalised like a React component.
_WRAPPER = r"(^|[.])(cache|debounce|forwardRef|memo|memoize|observer|throttle|useCallback|(with|wrap)[A-Z][A-Za-z]*)$"
_WRAPPED = f'(call_expression function: (_) @callee arguments: {_IN_A_CALL} (#match? @callee "{_WRAPPER}"))'
_FUNCTION_VALUE = f"[{_LITERALS} (parenthesized_expression [{_LITERALS}])]"
_ECMASCRIPT = f"""
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(function_expression name: (_) @name) @function
(generator_function name: (_) @name) @function
(method_definition name: (_) @name) @function
(variable_declarator name: (identifier) @name value: {_FUNCTION_VALUE})
(assignment_expression left: [(identifier) (member_expression)] @name right: {_FUNCTION_VALUE})
(augmented_assignment_expression left: [(identifier) (member_expression)] @name right: {_FUNCTION_VALUE})
(pair key: (_) @name value: {_FUNCTION_VALUE})
(variable_declarator name: (identifier) @name value: {_WRAPPED})
(assignment_expression left: [(identifier) (member_expression)] @name right: {_WRAPPED})
(pair key: (_) @name value: {_WRAPPED})
(variable_declarator name: (identifier) @name value: (call_expression function: (identifier) arguments: {_IN_A_CALL})
    (#match? @name "^[A-Z][a-z]"))
(export_statement "default" @name value: [
    (arrow_function) @function
    (function_expression !name) @function
    (generator_function !name) @function
    (call_expression arguments: (arguments . [(arrow_function) (function_expression !name)] @function))
    (class !name) @scope
])
(class_declaration name: (_) @name) @scope
(class name: (_) @name) @scope
(variable_declarator name: (identifier) @name value: [(object) (class)] @scope)
(assignment_expression left: [(identifier) (member_expression)] @name right: [(object) (class)] @scope)
(pair key: (_) @name value: (object) @scope)
["if" "for" "while" "case" "catch" "&&" "||" "??" "&&=" "||=" "??="] @branch
(ternary_expression "?" @branch)
"""
_JAVASCRIPT = f"""{_ECMASCRIPT}
(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @function
(field_definition property: (_) @name value: {_WRAPPED})
"""
_TYPED_VALUE = f"(object) @scope (parenthesized_expression [{_LITERALS}])"
_TYPESCRIPT = f"""{_ECMASCRIPT}
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @function
(public_field_definition name: (_) @name value: {_WRAPPED})
(variable_declarator name: (identifier) @name value: [
    (as_expression [{_TYPED_VALUE}])
    (satisfies_expression [{_TYPED_VALUE} (as_expression (object) @scope)])
])
(module name: (identifier) @name) @scope
(abstract_class_declaration name: (_) @name) @scope
(internal_module name: (_) @name) @scope
(decorator) @lead_in
"""
_RUST = """
(function_item name: (_) @name) @function
(impl_item type: (_) @name) @scope
(trait_item name: (_) @name) @scope
(mod_item name: (_) @name) @scope
(attribute_item) @lead_in
(source_file (macro_invocation (token_tree) @items))
(source_file (expression_statement (macro_invocation (token_tree) @items)))
(declaration_list (macro_invocation (token_tree) @items))
["if" "while"] @branch
(for_expression "for" @branch)
(try_expression "?" @branch)
(binary_expression operator: ["&&" "||"] @branch)
(let_chain "&&" @branch)
(let_declaration "else" @branch)
(match_arm "=>" @branch)
(match_expression "match" @choice)
"""
_GO = """
(function_declaration name: (_) @name body: (_)) @function
(method_declaration receiver: (_ (parameter_declaration type: (_) @owner)) name: (_) @name body: (_)) @function
(var_spec . name: (_) @name value: (expression_list . (func_literal) @value .))
(var_spec . name: (_) @name value: (expression_list . [(composite_literal) (unary_expression)] @holder .))
(keyed_element key: (_ [(identifier) (interpreted_string_literal)] @name) value: (_ [
    (func_literal) @value
    (composite_literal) @holder
    (literal_value) @holder
    (unary_expression) @holder
]))
["if" "for" "case" "&&" "||"] @branch
"""
_JAVA = """
(field_declaration (variable_declarator name: (_) @name value: [
    (lambda_expression) @value
    (object_creation_expression (class_body)) @holder
]))
(annotation_type_declaration name: (_) @name) @scope
(method_declaration name: (_) @name body: (_)) @function
(constructor_declaration name: (_) @name) @function
(compact_constructor_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @scope
(interface_declaration name: (_) @name) @scope
(enum_declaration name: (_) @name) @scope
(enum_constant name: (_) @name) @scope
(record_declaration name: (_) @name) @scope
["if" "for" "while" "case" "catch" "&&" "||"] @branch
(ternary_expression "?" @branch)
"""
_C = """
(function_definition declarator: [(function_declarator) (pointer_declarator) (attributed_declarator)] @name) @function
["if" "for" "while" "case" "&&" "||" "?" "#if" "#ifdef" "#elif"] @branch
[(preproc_if condition: (_) @preprocessor_condition) (preproc_elif condition: (_) @preprocessor_condition)]
"""
# A function that a macro defines, such as `TEST(Cart, Adds)` or `TEST_CASE("adds")`, is named after the macro and its
# arguments: `TEST.Cart.Adds`.
_CPP = """
(function_definition
    declarator: [
        (function_declarator) (pointer_declarator) (attributed_declarator) (reference_declarator) (operator_cast)
        (qualified_identifier)
    ] @name
    [(compound_statement) (try_statement)]) @function
(function_definition !type
    declarator: (function_declarator declarator: (identifier) @owner
        parameters: (parameter_list . (parameter_declaration !declarator)) @name)
    body: (_)
    (#match? @owner "^(TEST|[A-Z]+_[A-Z0-9_]+)$")) @function
(_ (expression_statement (call_expression function: (identifier) @owner
        arguments: (argument_list . (string_literal) @name)))
    . (compound_statement) @value
    (#match? @owner "^[A-Z][A-Z0-9_]{3,}$"))
(init_declarator declarator: (identifier) @name value: (lambda_expression) @value)
(class_specifier name: (_) @name body: (_)) @scope
(struct_specifier name: (_) @name body: (_)) @scope
(union_specifier name: (_) @name body: (_)) @scope
(namespace_definition name: (_) @name) @scope
[(template_parameter_list) (requires_clause)] @lead_in
["if" "for" "while" "case" "catch" "||" "and" "or" "?" "#if" "#ifdef" "#elif"] @branch
[(preproc_if condition: (_) @preprocessor_condition) (preproc_elif condition: (_) @preprocessor_condition)]
(binary_expression operator: "&&" @branch)
"""
# The macro in `class SHOP_API Cart {`, and the words that Qt adds to a class.
_CPP_NOISE = re.compile(
    rb"(?:class|struct) +([A-Z][A-Z0-9_]+(?:\([^()\n]*\))?)(?= +(?!final\b)\w+(?: final)?\s*(?:\{|:[^:]))"
    rb"|(Q_OBJECT\b|Q_GADGET\b|Q_SIGNALS:|signals:(?!:))|(?:public|protected|private) (slots|Q_SLOTS)"
)
_C_SHARP = """
(method_declaration name: (_) @name body: (_)) @function
(constructor_declaration name: (_) @name) @function
(destructor_declaration "~" @name) @function
(operator_declaration operator: _ @name) @function
(conversion_operator_declaration type: (_) @name) @function
(local_function_statement name: (_) @name) @function
(accessor_declaration name: _ @name body: (_)) @function
(property_declaration name: (_) @name value: (arrow_expression_clause)) @function
(indexer_declaration "this" @name value: (arrow_expression_clause)) @function
(field_declaration (_ (variable_declarator name: (_) @name [(lambda_expression) (anonymous_method_expression)] @value)))
(property_declaration name: (_) @name accessors: (_)) @scope
(indexer_declaration "this" @name accessors: (_)) @scope
(event_declaration name: (_) @name accessors: (_)) @scope
(class_declaration name: (_) @name) @scope
(struct_declaration name: (_) @name) @scope
(interface_declaration name: (_) @name) @scope
(record_declaration name: (_) @name) @scope
["if" "for" "foreach" "while" "case" "catch" "&&" "||" "??" "??="] @branch
(conditional_expression "?" @branch)
(switch_expression_arm "=>" @branch)
(switch_expression "switch" @choice)
"""
_RUBY = """
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(class name: (_) @name) @scope
(module name: (_) @name) @scope
(call method: (_) @callee arguments: (_ . [(simple_symbol) (string . (string_content) .)] @name) block: (_)
    (#match? @callee "^define_(singleton_)?method$")) @function
(call !receiver method: (_) @callee arguments: (_ . (simple_symbol) @name . (lambda)) (#eq? @callee "scope")) @function
(assignment left: (constant) @name right: (lambda) @value)
(assignment left: (constant) @name right: (call !receiver method: (_) @callee block: (_)) @value
    (#match? @callee "^(lambda|proc)$"))
(assignment left: (constant) @name right: (call receiver: (constant) block: (_)) @holder)
["if" "elsif" "unless" "for" "while" "until" "when" "rescue" "&&" "||" "and" "or" "&&=" "||="] @branch
(conditional "?" @branch)
(in_clause "in" @branch)
"""
_PHP = """
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name body: (_)) @function
(class_declaration name: (_) @name) @scope
(property_hook (name) @name body: (_)) @function
(assignment_expression left: (variable_name (name) @name) right: [(anonymous_function) (arrow_function)] @value)
(property_declaration (property_element name: (_ (name) @name)) (property_hook_list)) @scope
(trait_declaration name: (_) @name) @scope
(enum_declaration name: (_) @name) @scope
["if" "elseif" "for" "foreach" "while" "case" "catch" "&&" "||" "and" "or" "??"] @branch
(conditional_expression "?" @branch)
(match_conditional_expression "=>" @branch)
"""

_GRAMMARS = {
    "python": Grammar(tree_sitter_python.language, _PYTHON),
    "javascript": Grammar(tree_sitter_javascript.language, _JAVASCRIPT),
    "typescript": Grammar(tree_sitter_typescript.language_typescript, _TYPESCRIPT),
    "tsx": Grammar(tree_sitter_typescript.language_tsx, _TYPESCRIPT),
    "rust": Grammar(tree_sitter_rust.language, _RUST),
    "go": Grammar(tree_sitter_go.language, _GO),
    "java": Grammar(tree_sitter_java.language, _JAVA),
    "c": Grammar(tree_sitter_c.language, _C),
    "cpp": Grammar(tree_sitter_cpp.language, _CPP, _CPP_NOISE),
    "c_sharp": Grammar(tree_sitter_c_sharp.language, _C_SHARP),
    "ruby": Grammar(tree_sitter_ruby.language, _RUBY),
    "php": Grammar(tree_sitter_php.language_php, _PHP),
}


def grammar_of(path: str) -> Grammar | None:
    """Return the grammar of a file's language, if it has one."""
    name = language_of(path).grammar
    return _GRAMMARS[name] if name else None
