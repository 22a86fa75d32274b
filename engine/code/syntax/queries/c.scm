; C, and what C++ shares with it.
(comment) @comment
(preproc_include path: [(string_literal) (system_lib_string)] @module @all) @import
[(attribute_specifier) (attribute_declaration) (ms_declspec_modifier)] @skip

; Definitions
[(preproc_function_def name: (_) @name value: (_)? @body) (preproc_def name: (_) @name value: (_) @body)] @macro
(preproc_params (identifier) @local)
[(preproc_function_def value: (_) @verbatim) (preproc_def value: (_) @verbatim)]
(function_definition type: (_)? @type declarator: (_) @name body: (_)? @body) @function
(type_definition type: [(struct_specifier !name body: (_) @body) (union_specifier !name body: (_) @body)] . declarator: (_) @name) @struct
(type_definition type: (enum_specifier !name body: (_) @body) . declarator: (_) @name) @enum
(type_definition type: (_ body: (_)) @type declarator: (_) @name @alias)
(type_definition type: (_ !body) @type declarator: (_) @name) @alias
[(struct_specifier name: (_) @name body: (_) @body) (union_specifier name: (_) @name body: (_) @body)] @struct
(enum_specifier name: (_) @name body: (_) @body) @enum
(enumerator name: (_) @name value: (_)? @value) @variable
[(declaration type: (_ name: (_) body: (_)) @type declarator: [(init_declarator declarator: (_) @name) (_) @name] @variable)
 (field_declaration type: (_ name: (_) body: (_)) @type declarator: (_) @name @variable)]
(declaration type: [(_ !body) (_ !name)] @type declarator: [(init_declarator declarator: (_) @name value: (_) @value) (_) @name]) @variable
(field_declaration type: [(_ !body) (_ !name)] @type declarator: (_) @name) @variable
(translation_unit (_ (storage_class_specifier "static") @modifier @private))

; Declarators. In int (*f)(void), f is no function.
(function_declarator declarator: [(parenthesized_declarator (pointer_declarator) @name) (_) @name @callable]) @part
[(pointer_declarator declarator: (_) @name) (array_declarator declarator: (_) @name @many)
 (parenthesized_declarator (_) @name .) (attributed_declarator . (_) @name)] @part

; Locals
[(compound_statement) (for_statement)] @scope
[(function_declarator declarator: (parenthesized_declarator (pointer_declarator)) parameters: (_) @scope)
 (type_descriptor (abstract_function_declarator) @scope) (parameter_declaration (abstract_function_declarator) @scope)]
(parameter_declaration type: (_) @type declarator: (_) @name) @local

; Types. A tag is never a variable.
[(struct_specifier name: (type_identifier) @global) (union_specifier name: (type_identifier) @global) (enum_specifier name: (type_identifier) @global)]
[(struct_specifier name: (_) @value) (union_specifier name: (_) @value) (enum_specifier name: (_) @value) (type_descriptor type: (_) @value)] @same

; Values. An array is a pointer, so an element has the type of the whole.
[(identifier) (type_identifier)] @identifier
(field_expression argument: (_) @object field: (_) @name) @member
(call_expression function: (_) @callee arguments: (_)) @call
(subscript_expression argument: (_) @value) @element @many
[(subscript_expression argument: (_) @value) (pointer_expression argument: (_) @value) (parenthesized_expression (_) @value)
 (cast_expression type: (_) @type) (conditional_expression consequence: (_) @value)] @same
(string_literal) @list
