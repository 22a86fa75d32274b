[(comment) (block_comment)] @comment
(package_clause name: (_) @package @many !body)
(import_declaration (identifier) @path .) @import
(import_declaration (identifier) @path . ",") @import
(import_declaration (identifier) @module . [(namespace_wildcard) @all (as_renamed_identifier name: (_) @name alias: (_) @as)
  (namespace_selectors [(identifier) @name (namespace_wildcard) @all (_ name: (_) @name alias: (identifier) @as)])]) @import
(access_qualifier) @skip

; Definitions
[(package_clause name: (_) @name body: (_) @body) (package_object name: (_) @name body: (_)? @body)] @namespace
[(class_definition name: (_) @name body: (_)? @body) (object_definition name: (_) @name body: (_)? @body)] @class
(trait_definition name: (_) @name body: (_)? @body) @interface
(enum_definition name: (_) @name body: (_)? @body) @enum
(full_enum_case name: (_) @name) @class
(simple_enum_case name: (_) @name) @variable
(given_definition name: (_) @name @override return_type: (_)? @type body: (_)? @body) @variable
(_ name: (_) (extends_clause [(type_identifier) (stable_type_identifier) (generic_type)] @base))
(type_definition name: (_) @name type: (_)? @type) @alias
(extension_definition parameters: (parameters . (parameter type: (_) @owner))) @extension
(function_definition name: (_) @name return_type: (_)? @type
  body: [(instance_expression) @value (call_expression function: (identifier)) @value (_)] @body) @function
(function_declaration name: (_) @name return_type: (_)? @type) @function
[(val_definition pattern: (_) @name type: (_)? @type value: (_) @value) (var_definition pattern: (_) @name type: (_)? @type value: (_) @value)
 (val_declaration name: (_) @name @abstract type: (_) @type) (var_declaration name: (_) @name @abstract type: (_) @type)] @variable
(class_definition "case" (class_parameters (class_parameter name: (_) @name type: (_) @type) @variable))
(class_parameter ["val" "var"] name: (_) @name type: (_) @type) @variable
(class_parameter name: (_) @name @private type: (_) @type) @variable

(modifiers (access_modifier "private") @modifier @private)
(modifiers "abstract" @modifier @abstract)
(modifiers ["override" "implicit"] @modifier @override)
(_ (annotation name: (_) @callee) @decorator [name: (_) pattern: (_)])

; Locals
[(block) (indented_block) (lambda_expression) (case_clause) (for_expression)] @scope
(call_expression function: (field_expression value: (_) @each field: (_) @_name) arguments: (_ . (lambda_expression parameters: (identifier) @local))
  (#any-of? @_name "foreach" "map" "flatMap" "filter" "filterNot" "exists" "forall" "find" "sortBy"))
(lambda_expression parameters: (identifier) @local)
[(parameter name: (_) @name type: (_)? @type) (binding name: (_) @name type: (_)? @type)
 (typed_pattern pattern: (identifier) @name type: (_) @type) (capture_pattern name: (_) @name)] @local
(type_parameters name: (_) @local)
(enumerator . (_) @name "<-" . (_) @each) @variable
(enumerator . (_) @name "=" . (_) @value) @variable
; In a pattern, a name that starts in lower case binds, and any other refers.
([(case_clause pattern: (identifier) @local) (case_class_pattern pattern: (identifier) @local)] (#match? @local "^[a-z]"))
(case_clause pattern: (tuple_pattern (identifier) @local) (#match? @local "^[a-z]"))
(infix_pattern [left: (identifier) right: (identifier)] @local (#match? @local "^[a-z]"))
[(tuple_pattern) (tuple_type) (tuple_expression)] @tuple

; Types
(generic_type type: (_) @_name type_arguments: (type_arguments (_) @type .)
  (#any-of? @_name "List" "Seq" "IndexedSeq" "Vector" "Set" "Map" "Array" "Iterable" "Iterator" "Option" "Future" "Try")) @list
(repeated_parameter_type type: (_) @type) @list
[(generic_type type: (_) @value) (lazy_parameter_type type: (_) @value) (compound_type base: (_) @value)] @same
(type_identifier) @identifier
(stable_type_identifier) @global
(stable_type_identifier (_) @skip)

; Values
((identifier) @this (#eq? @this "this"))
((identifier) @super (#eq? @super "super"))
(identifier) @identifier
(call_expression function: (call_expression) @value) @same
(call_expression function: (identifier) @value @many) @element
(call_expression function: [(identifier) (field_expression) (generic_function)] @callee arguments: (_)) @call
(instance_expression . [(type_identifier) (stable_type_identifier) (generic_type) (compound_type)] @callee) @call
(infix_expression left: (_) @object operator: (identifier) @name) @call
(field_expression value: (_) @object field: (_) @name) @member
[(generic_function function: (_) @value) (parenthesized_expression (_) @value)] @same
(arguments (assignment_expression left: (identifier) @skip))
(string) @list
