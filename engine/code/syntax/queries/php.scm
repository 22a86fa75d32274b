(comment) @comment
(namespace_definition name: (_) @package !body)
(namespace_use_declaration (namespace_name) @module) @prefix
(namespace_use_declaration (namespace_name) @skip)
(namespace_use_clause . (_) @path alias: (_)? @as) @import
([(require_expression [(string) (encapsed_string)] @module) (require_expression (binary_expression right: (_ (string_content) @module)))
  (require_once_expression [(string) (encapsed_string)] @module) (require_once_expression (binary_expression right: (_ (string_content) @module)))
  (include_expression [(string) (encapsed_string)] @module) (include_expression (binary_expression right: (_ (string_content) @module)))
  (include_once_expression [(string) (encapsed_string)] @module) (include_once_expression (binary_expression right: (_ (string_content) @module)))
 ] @import @all)
(declare_statement) @skip

; Definitions
(namespace_definition name: (_) @name body: (_) @body) @namespace
(class_declaration name: (_) @name body: (_) @body) @class
[(interface_declaration name: (_) @name body: (_) @body) (trait_declaration name: (_) @name body: (_) @body)] @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(_ name: (name) [(base_clause (_) @base) (class_interface_clause (_) @base)])
(_ name: (name) body: (_ (use_declaration [(name) (qualified_name)] @base)))
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @function
(method_declaration (visibility_modifier "private" @private)? name: (_) @name return_type: (_)? @type body: (_)? @body) @function
(property_declaration (visibility_modifier "private" @private)? type: (_)? @type
  (property_element name: (variable_name (name) @name) default_value: (_)? @value)) @field
(property_promotion_parameter (visibility_modifier "private" @private)? type: (_)? @type name: (variable_name (name) @name)) @field
(const_declaration (visibility_modifier "private" @private)? (const_element . (name) @name (_) @value)) @variable
(enum_case name: (_) @name) @variable
(assignment_expression left: (member_access_expression object: (variable_name) @_this name: (name) @name) right: (_) @value (#eq? @_this "$this")) @field
(class_declaration (abstract_modifier) @modifier @abstract)
(attribute_list) @decorator
(attribute . (_) @callee) @decorator

; Locals. An assignment binds at the token that ends it, even outside a function.
[(anonymous_function) (arrow_function)] @scope
[(simple_parameter type: (_)? @type name: (_) @name) (property_promotion_parameter type: (_)? @type name: (_) @name)
 (variadic_parameter name: (_) @name) (catch_clause type: (type_list . (_) @type) name: (_) @name)] @local
(expression_statement (assignment_expression left: [(variable_name) (list_literal)] @name right: (_) @value) ";" @local)
(parenthesized_expression (assignment_expression left: (variable_name) @name right: (_) @value) ")" @local)
(foreach_statement . (_) @each . [(pair (_) @name .) (_) @name] ")" @local)
(variable_name) @name @part @skip
(list_literal) @tuple

; Types
[(named_type (_) @value) (optional_type (_) @value) (union_type (named_type) @value) (intersection_type . (_) @value)] @same
((primitive_type) @list (#any-of? @list "array" "string" "int" "float" "bool"))

; Values
((variable_name) @this (#eq? @this "$this"))
(variable_name) @identifier
(relative_scope "parent") @super
(relative_scope) @self
((name) @self (#any-of? @self "self" "static"))
[(name) (qualified_name)] @global
(qualified_name (_) @skip)
(function_call_expression function: (_) @callee arguments: (_)) @call
(object_creation_expression . [(name) (qualified_name)] @callee) @call
[(member_call_expression object: (_) @object name: (name) @name arguments: (_))
 (nullsafe_member_call_expression object: (_) @object name: (name) @name arguments: (_))
 (scoped_call_expression scope: (_) @object name: (name) @name arguments: (_))] @call
(class_constant_access_expression . (_) @value (name) @skip (#eq? @skip "class")) @same
[(member_access_expression object: (_) @object name: (name) @name)
 (nullsafe_member_access_expression object: (_) @object name: (name) @name)
 (scoped_property_access_expression scope: (_) @object name: (variable_name (name) @name))
 (class_constant_access_expression . (_) @object (name) @name)] @member
(subscript_expression . (_) @value) @element
[(parenthesized_expression (_) @value) (clone_expression (_) @value) (assignment_expression right: (_) @value)
 (conditional_expression alternative: (_) @value) (binary_expression operator: "??" right: (_) @value)] @same
(argument name: (_) @skip)
[(string) (encapsed_string . (string_content) .)] @list
(array_creation_expression) @list
