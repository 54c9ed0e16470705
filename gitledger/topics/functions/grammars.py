"""The languages whose functions are found, each as a query for tree-sitter. They come with the extra `functions`.

A query marks each `@function`, and each `@scope` that lends its `@name` to those inside. An `@owner` stands before
a name. A `@lead_in` is a decorator or the like that the grammar puts before its function, and not inside it. `@items`
is the body of a macro, which is parsed again. A declaration without a body is no function.
"""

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


@frozen(eq=False)
class Grammar:
    """How one language writes its functions."""

    load: Callable[[], object]
    patterns: str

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
"""
_FUNCTION_VALUE = "[(arrow_function) (function_expression) (generator_function)] @function"
_ECMASCRIPT = f"""
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(function_expression name: (_) @name) @function
(generator_function name: (_) @name) @function
(method_definition name: (_) @name) @function
(variable_declarator name: (identifier) @name value: {_FUNCTION_VALUE})
(assignment_expression left: [(identifier) (member_expression)] @name right: {_FUNCTION_VALUE})
(pair key: (_) @name value: {_FUNCTION_VALUE})
(class_declaration name: (_) @name) @scope
(class name: (_) @name) @scope
(variable_declarator name: (identifier) @name value: [(object) (class)] @scope)
(assignment_expression left: [(identifier) (member_expression)] @name right: [(object) (class)] @scope)
(pair key: (_) @name value: (object) @scope)
"""
_JAVASCRIPT = f"""{_ECMASCRIPT}
(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @function
"""
_TYPESCRIPT = f"""{_ECMASCRIPT}
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @function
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
"""
_GO = """
(function_declaration name: (_) @name body: (_)) @function
(method_declaration receiver: (_ (parameter_declaration type: (_) @owner)) name: (_) @name body: (_)) @function
"""
_JAVA = """
(method_declaration name: (_) @name body: (_)) @function
(constructor_declaration name: (_) @name) @function
(compact_constructor_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @scope
(interface_declaration name: (_) @name) @scope
(enum_declaration name: (_) @name) @scope
(enum_constant name: (_) @name) @scope
(record_declaration name: (_) @name) @scope
"""
_C = """
(function_definition declarator: [(function_declarator) (pointer_declarator) (attributed_declarator)] @name) @function
"""
_CPP = f"""{_C}
(function_definition declarator: [(reference_declarator) (operator_cast) (qualified_identifier)] @name) @function
(class_specifier name: (_) @name body: (_)) @scope
(struct_specifier name: (_) @name body: (_)) @scope
(union_specifier name: (_) @name body: (_)) @scope
(namespace_definition name: (_) @name) @scope
[(template_parameter_list) (requires_clause)] @lead_in
"""
_C_SHARP = """
(method_declaration name: (_) @name body: (_)) @function
(constructor_declaration name: (_) @name) @function
(destructor_declaration "~" @name) @function
(operator_declaration operator: _ @name) @function
(conversion_operator_declaration type: (_) @name) @function
(local_function_statement name: (_) @name) @function
(accessor_declaration name: _ @name body: (_)) @function
(property_declaration name: (_) @name value: (arrow_expression_clause)) @function
(property_declaration name: (_) @name accessors: (_)) @scope
(class_declaration name: (_) @name) @scope
(struct_declaration name: (_) @name) @scope
(interface_declaration name: (_) @name) @scope
(record_declaration name: (_) @name) @scope
"""
_RUBY = """
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(class name: (_) @name) @scope
(module name: (_) @name) @scope
"""
_PHP = """
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name body: (_)) @function
(class_declaration name: (_) @name) @scope
(trait_declaration name: (_) @name) @scope
(enum_declaration name: (_) @name) @scope
"""

_GRAMMARS = {
    "py pyi pyw": Grammar(tree_sitter_python.language, _PYTHON),
    "js jsx mjs cjs": Grammar(tree_sitter_javascript.language, _JAVASCRIPT),
    "ts mts cts": Grammar(tree_sitter_typescript.language_typescript, _TYPESCRIPT),
    "tsx": Grammar(tree_sitter_typescript.language_tsx, _TYPESCRIPT),
    "rs": Grammar(tree_sitter_rust.language, _RUST),
    "go": Grammar(tree_sitter_go.language, _GO),
    "java": Grammar(tree_sitter_java.language, _JAVA),
    "c": Grammar(tree_sitter_c.language, _C),
    # A header may be either, and the grammar of C++ reads nearly all of C.
    "h cc cpp cxx hh hpp hxx": Grammar(tree_sitter_cpp.language, _CPP),
    "cs": Grammar(tree_sitter_c_sharp.language, _C_SHARP),
    "rb rake": Grammar(tree_sitter_ruby.language, _RUBY),
    "php": Grammar(tree_sitter_php.language_php, _PHP),
}
_BY_EXTENSION = {extension: grammar for extensions, grammar in _GRAMMARS.items() for extension in extensions.split()}


def grammar_of(path: str) -> Grammar | None:
    """Return the grammar for a file's extension, if there is one."""
    _, dot, extension = path.rpartition(".")
    return _BY_EXTENSION.get(extension.lower()) if dot else None
