[(line_comment) (block_comment)] @comment
(package_header (qualified_identifier) @package)
(import (qualified_identifier) @module "*" @all) @import
((import (qualified_identifier) @path (identifier)? @as) @import (#not-match? @import "\\*"))
[(file_annotation) (label)] @skip

; Definitions. A companion's members are its class's.
(class_declaration "interface" name: (_) @name (class_body)? @body) @interface
(class_declaration (modifiers (class_modifier "enum")) name: (_) @name [(class_body) (enum_class_body)]? @body) @enum
[(class_declaration name: (_) @name [(class_body) (enum_class_body)]? @body) (object_declaration name: (_) @name (class_body)? @body)] @class
(companion_object name: (_) @name @class)
(_ name: (_) (delegation_specifiers (delegation_specifier [(user_type) @base (_ . (user_type) @base)])))
(type_alias type: (_) @name "=" . (_) @type) @alias
(function_declaration [(user_type) (nullable_type)]? @owner name: (_) @name
  [(user_type) (nullable_type)]? @type (function_body)? @body @value) @function
(function_body "=" . (call_expression . (identifier)) @value) @same
(secondary_constructor "constructor" @name [(block) (constructor_delegation_call)]? @body) @method
(property_declaration (variable_declaration (identifier) @name (_)? @type) "=" . (_) @value) @variable
(property_declaration [(user_type) (nullable_type)]? @owner (variable_declaration (identifier) @name (_)? @type)
  [(property_delegate (call_expression . (identifier) (annotated_lambda (lambda_literal (_) @value .)))) (property_delegate) (getter) (setter)]? @body) @variable
(property_declaration (multi_variable_declaration) @name "=" . (_) @value) @variable
(class_parameter ["val" "var"] . (identifier) @name . (_) @type) @variable
(enum_entry (identifier) @name [(value_arguments) (class_body)]? @body) @variable

[(primary_constructor (modifiers) @skip) (getter (modifiers) @skip) (setter (modifiers) @skip) (parameter_modifiers) @skip]
(visibility_modifier ["private" "internal"]) @modifier @private
(inheritance_modifier "abstract") @modifier @abstract
[(member_modifier "override") (function_modifier "operator")] @modifier @override
(modifiers (annotation [(user_type) @callee (constructor_invocation (user_type) @callee (value_arguments))]) @decorator)

; The grammar takes some annotated declarations for expressions, and leaves keywords loose where it is lost.
(annotated_expression (annotation (user_type) @callee) @decorator)
(annotated_expression (annotation (constructor_invocation (user_type) @callee (value_arguments))) @decorator)
(infix_expression . (identifier) @skip . (identifier) @_keyword . (identifier) @name (#eq? @_keyword "class")) @class
(ERROR "fun" . (identifier) @name @body @function)
(ERROR ["class" "object" "interface"] . (identifier) @name @class)

; Locals
[(block) (lambda_literal) (anonymous_function) (getter) (setter) (anonymous_initializer) (for_statement) (catch_block) (when_expression)] @scope
(call_expression (navigation_expression . (_) @each (identifier) @_name)
  (annotated_lambda (lambda_literal (lambda_parameters . (variable_declaration . (identifier) @local .) .)))
  (#any-of? @_name "forEach" "map" "mapNotNull" "flatMap" "filter" "any" "all" "first" "find" "sumOf" "sortedBy"))
(call_expression (navigation_expression . (_) @value (identifier) @_name)
  (annotated_lambda (lambda_literal (lambda_parameters . (variable_declaration . (identifier) @local .) .)))
  (#any-of? @_name "let" "also" "use" "takeIf"))
(lambda_parameters (variable_declaration . (identifier) @name (_)? @type) @variable)
(lambda_parameters (multi_variable_declaration) @local)
(parameter (identifier) @name . (_) @type) @local
((class_parameter (identifier) @name . (_) @type) @local (#not-match? @local "\\bva[lr]\\s"))
(type_parameter (identifier) @local)
(for_statement [(variable_declaration (identifier) @name) (multi_variable_declaration) @name] @skip . (_) @each ")" @local)
(when_subject (variable_declaration (identifier) @name) (_) @value) @variable
(catch_block (identifier) @name . (_) @type) @local
(multi_variable_declaration) @tuple
(multi_variable_declaration (variable_declaration (identifier) @name) @part)

; Types
(user_type . (identifier) @_name . (type_arguments (type_projection (_) @type .) .)
  (#match? @_name "^(Mutable|Array|Linked)?(Hash)?(List|Set|Map|Collection|Iterable|Sequence|Array|Deque)$")) @list
(user_type (identifier) @object . (identifier) @name . (type_arguments) .) @member
(user_type (identifier) @name . (type_arguments) .) @member
(user_type (identifier) .) @identifier
(user_type (identifier) @skip)
[(nullable_type (_) @value .) (parenthesized_type (_) @value)] @same

; Values
((identifier) @same (#any-of? @same "it" "null" "true" "false"))
(identifier) @identifier
(this_expression) @this @skip
(super_expression) @super @skip
(call_expression . (call_expression) @value) @same
(call_expression . (identifier) @_name (type_arguments (type_projection (_) @type .) .)? (#match? @_name "^(mutable|empty)?([lL]ist|[sS]et|[mM]ap|[aA]rray)(Of)?$")
  (#not-any-of? @_name "list" "set" "map" "array")) @list
(call_expression . (navigation_expression . (_) @value (identifier) @_name) (#any-of? @_name "apply" "also" "takeIf")) @same
(call_expression . (_) @callee) @call
(infix_expression . (_) @object . (identifier) @name (#not-eq? @name "class")) @call
(navigation_expression . (_) @value (identifier) @skip (#eq? @skip "class")) @same
(navigation_expression . (_) @object (identifier) @name) @member
(index_expression . (_) @value) @element
(as_expression right: (_) @type) @same
[(parenthesized_expression (_) @value) (unary_expression argument: (_) @value operator: "!!") (binary_expression left: (_) @value operator: "?:")] @same
(value_argument . (identifier) @skip "=")
(string_literal) @list
