(import_statement (import_require_clause (identifier) @as source: (_) @module)) @import
(export_statement "=" (identifier) @name) @export @public @default

; Definitions
[(internal_module name: (_) @name body: (_)? @body) (module name: (_) @name body: (_)? @body)] @namespace
(abstract_class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(enum_body [name: (_) @name (enum_assignment name: (_) @name)] @field)
(type_alias_declaration name: (_) @name value: (object_type) @body) @interface
(type_alias_declaration name: (_) @name value: (_) @type) @alias
[(extends_clause value: (_) @base) (implements_clause (_) @base) (extends_type_clause type: (_) @base)]
(type_alias_declaration value: (intersection_type [(type_identifier) (generic_type)] @base))
[(function_declaration name: (_) @name return_type: (_) @type body: (_) @body) (function_signature name: (_) @name return_type: (_)? @type)] @function
(variable_declarator name: (identifier) @name
  value: [(arrow_function return_type: (_) @type body: (_) @body) (function_expression return_type: (_) @type body: (_) @body)]) @function
(variable_declarator name: (identifier) @name type: (_) value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function
(variable_declarator name: (_) @name type: (_) @type value: (_)? @value) @variable
[(method_definition name: (_) @name return_type: (_) @type body: (_) @body)
 (method_signature name: (_) @name return_type: (_)? @type) (abstract_method_signature name: (_) @name return_type: (_)? @type)] @method
(public_field_definition name: (_) @name
  value: [(arrow_function return_type: (_)? @type body: (_) @body) (function_expression return_type: (_)? @type body: (_) @body)]) @method
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @field
[(interface_body (property_signature name: (_) @name type: (_)? @type) @field)
 (type_alias_declaration value: [(object_type (property_signature name: (_) @name type: (_)? @type) @field)
                                 (intersection_type (object_type (property_signature name: (_) @name type: (_)? @type) @field))])]
(required_parameter (accessibility_modifier "private") pattern: (_) @name type: (_)? @type) @field @private
[(required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @name type: (_)? @type)
 (optional_parameter [(accessibility_modifier) "readonly"] pattern: (_) @name type: (_)? @type)] @field
(accessibility_modifier "private") @modifier @private
(override_modifier) @modifier @override

; Locals
[(function_type) (constructor_type) (call_signature) (construct_signature) (index_signature) (conditional_type)] @scope
(formal_parameters [(required_parameter pattern: (_) @name type: (_) @type) (optional_parameter pattern: (_) @name type: (_) @type)] @local)
[(required_parameter pattern: (_) @name) (optional_parameter pattern: (_) @name)] @part
; A function that is declared or returned as some type takes what that type does.
(variable_declarator type: (_) @typed value:
  [(arrow_function [parameter: (_) @name @local parameters: (_ . (required_parameter pattern: (identifier) @name !type) @local)])
    (function_expression parameters: (_ . (required_parameter pattern: (identifier) @name !type) @local))])
(function_declaration return_type: (_) @typed body: (statement_block (return_statement
  [(arrow_function [parameter: (_) @name @local parameters: (_ . (required_parameter pattern: (identifier) @name !type) @local)])
    (function_expression parameters: (_ . (required_parameter pattern: (identifier) @name !type) @local))])))
(arrow_function return_type: (_) @typed body: (statement_block (return_statement
  [(arrow_function [parameter: (_) @name @local parameters: (_ . (required_parameter pattern: (identifier) @name !type) @local)])
    (function_expression parameters: (_ . (required_parameter pattern: (identifier) @name !type) @local))])))
(type_parameter name: (_) @name constraint: (constraint (_) @value)?) @local
[(index_signature name: (_) @local) (mapped_type_clause name: (_) @local) (infer_type . (_) @local)]

; Types
(type_identifier) @identifier
(this_type) @self
[(nested_type_identifier module: (_) @object name: (_) @name) (nested_identifier object: (_) @object property: (_) @name)] @member
(generic_type name: (_) @_name type_arguments: (_ . (_) @type) (#any-of? @_name "Promise" "Readonly" "Partial" "Required" "NonNullable" "Awaited" "Pick" "Omit")) @same
(generic_type name: (_) @_name type_arguments: (_ (_) @type .)
  (#any-of? @_name "Array" "ReadonlyArray" "Set" "ReadonlySet" "Iterable" "AsyncIterable" "Map" "ReadonlyMap" "WeakMap" "Record")) @list
(type_alias_declaration value: (function_type parameters: (_ . (required_parameter type: (_) @type))) @taking)
(array_type (_) @type) @list
(predefined_type ["string" "number" "boolean" "symbol" "void"]) @list
(tuple_type) @tuple
[(type_annotation (_) @value) (generic_type name: (_) @value) (parenthesized_type (_) @value) (readonly_type (_) @value)
 (union_type . (_) @value (literal_type)) (intersection_type . (_) @value)
 (non_null_expression (_) @value) (satisfies_expression . (_) @value) (instantiation_expression . (_) @value)] @same
(as_expression . (_) (_) @type) @same
