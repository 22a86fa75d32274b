(comment) @comment
(module . (expression_statement . (string) @doc))
(class_definition body: (block . (expression_statement . (string) @doc)))
(function_definition body: (block . (expression_statement . (string) @doc)))

; Imports
(import_statement name: (dotted_name) @module) @import
(import_statement name: (aliased_import name: (_) @module alias: (_) @as)) @import
(import_from_statement module_name: (_) @module name: (dotted_name) @name) @import
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @name alias: (_) @as)) @import
(import_from_statement module_name: (_) @module (wildcard_import) @all) @import
[(future_import_statement) (global_statement) (nonlocal_statement)] @skip

; Definitions
(class_definition name: (_) @name body: (_) @body) @class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @function
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)]) right: (_) @type) @alias
(decorator [(call function: (_) @callee arguments: (_)) (identifier) @callee (attribute) @callee]) @decorator
(decorator [(identifier) @_name (attribute attribute: (_) @_name)] (#eq? @_name "overload")) @modifier @abstract
(assignment left: (identifier) @name right: (lambda body: (_) @body)) @function
(assignment left: (attribute object: (identifier) @_self attribute: (_) @name) type: (_)? @type right: (_)? @value (#eq? @_self "self")) @field
(assignment left: [(identifier) (pattern_list) (tuple_pattern) (list_pattern)] @name type: (_)? @type right: (_)? @value) @variable

; pytest's fixtures
((decorator) @modifier @fixture (#match? @fixture "^@(\\w+\\.)?fixture\\b"))
((decorator) @modifier @autouse (#match? @autouse "^@(\\w+\\.)?fixture\\([^@]*autouse *= *True"))
(function_definition name: (_) @_name parameters: (_ [(identifier) @injected (typed_parameter . (identifier) @injected)])
  (#match? @_name "^test") (#not-any-of? @injected "self" "cls"))
(decorated_definition (decorator) @_name (function_definition parameters: (_ [(identifier) @injected (typed_parameter . (identifier) @injected)]))
  (#match? @_name "^@(\\w+\\.)?fixture\\b") (#not-any-of? @injected "self" "cls"))
(call function: (attribute attribute: (_) @_name) arguments: (argument_list (string (string_content) @injected))
  (#any-of? @_name "usefixtures" "getfixturevalue"))

; Locals
[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
(parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @local)
(lambda_parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @local)
(typed_parameter . (_) @name type: (_) @type) @local
(default_parameter name: (_) @name) @local
(typed_default_parameter name: (_) @name type: (_) @type) @local
(for_statement left: (_) @name right: (_) @each body: (_) @local)
(for_statement left: (_) @skip)
([(list_comprehension (for_in_clause left: (_) @name right: (_) @each))
  (set_comprehension (for_in_clause left: (_) @name right: (_) @each))
  (dictionary_comprehension (for_in_clause left: (_) @name right: (_) @each))
  (generator_expression (for_in_clause left: (_) @name right: (_) @each))] @local)
(except_clause (as_pattern . (_) @type alias: (as_pattern_target (_) @name @local)))
(as_pattern . (_) @value alias: (as_pattern_target (_) @name @local))
(named_expression name: (_) @name value: (_) @value) @variable
(case_pattern (dotted_name . (identifier) @local .))
(keyword_pattern . (identifier) @skip)
(keyword_pattern (dotted_name . (identifier) @local .))
(splat_pattern (identifier) @local)
[(pattern_list) (tuple_pattern) (expression_list)] @tuple

; Types
(type (string (string_content) @value @global) (#match? @value "^[A-Za-z_][\\w.]*$")) @same
(type (_) @value) @same
(generic_type (identifier) @_name (type_parameter . (_) @type) (#any-of? @_name "Optional" "Union" "Annotated" "Final" "ClassVar" "Awaitable")) @same
(generic_type (identifier) @_name (type_parameter . (_) @value .) (#any-of? @_name "type" "Type")) @same
(generic_type (identifier) @_name (type_parameter (_) @type .)
  (#any-of? @_name "list" "List" "set" "Set" "frozenset" "Sequence" "Iterable" "Iterator" "AsyncIterator" "Collection" "deque" "dict" "Dict" "Mapping")) @list
(generic_type (identifier) @_name (type_parameter) @value @tuple (#any-of? @_name "tuple" "Tuple")) @same
(generic_type (identifier) @value) @same
(subscript value: (attribute attribute: (_) @_name) . subscript: (_) @type (#any-of? @_name "Optional" "Annotated" "Final" "ClassVar")) @same
(binary_operator left: (_) @value operator: "|" right: (none)) @same
(union_type . (_) @value) @same
(member_type (_) @object (identifier) @name) @member

; Values
((identifier) @this (#eq? @this "self"))
((identifier) @self (#any-of? @self "cls" "Self"))
((identifier) @list (#any-of? @list "str" "int" "float" "bool" "bytes" "list" "dict" "set" "tuple"))
(identifier) @identifier
(call function: (identifier) @_name (#eq? @_name "super")) @super
(call function: (_) @callee arguments: (_)) @call
(attribute object: (_) @object attribute: (_) @name) @member
(subscript value: (_) @value) @element
[(await (_) @value) (parenthesized_expression (_) @value) (assignment right: (_) @value) (conditional_expression . (_) @value)] @same
(boolean_operator right: (_) @value) @same
(keyword_argument name: (_) @skip)
(string) @list
(list . (_) @value) @list
[(list) (dictionary) (set) (tuple) (list_comprehension) (set_comprehension) (dictionary_comprehension) (concatenated_string)] @list
