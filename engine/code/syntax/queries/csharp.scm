(comment) @comment
(file_scoped_namespace_declaration name: (_) @package)
(using_directive name: (_) @as
  [(qualified_name qualifier: (_) @module name: (generic_name (identifier) @name)) (qualified_name) @path (identifier) @path]) @import
(using_directive !name [(identifier) (qualified_name)] @module @all) @import
[(preproc_pragma) (preproc_define) (preproc_undef) (predefined_type)] @skip

; Definitions
(namespace_declaration name: (_) @name body: (_) @body) @namespace
(record_declaration "struct" name: (_) @name body: (_)? @body) @struct
[(class_declaration name: (_) @name body: (_)? @body) (record_declaration name: (_) @name body: (_)? @body)] @class
(struct_declaration name: (_) @name body: (_)? @body) @struct
(interface_declaration name: (_) @name body: (_)? @body) @interface
(enum_declaration name: (_) @name body: (_)? @body) @enum
(delegate_declaration name: (_) @name) @alias
(base_list [(identifier) @base (qualified_name) @base (generic_name) @base (primary_constructor_base_type type: (_) @base)])
(method_declaration returns: (_) @type name: (_) @name
  parameters: (parameter_list . (parameter (modifier) @_this type: (_) @owner)) body: (_)? @body (#eq? @_this "this")) @function
(method_declaration returns: (_) @type name: (_) @name body: (_)? @body) @function
(local_function_statement type: (_) @type name: (_) @name body: (_)? @body) @function
[(constructor_declaration name: (_) @name body: (_)? @body) (destructor_declaration name: (_) @name body: (_)? @body) @override] @method
(operator_declaration type: (_) @type "operator" @name @override body: (_)? @body) @method
(conversion_operator_declaration "operator" @name @override type: (_) @type body: (_)? @body) @method
(indexer_declaration type: (_) @type "this" @name @override [(accessor_list) (arrow_expression_clause)] @body) @method
(property_declaration type: (_) @type name: (_) @name . (_) @body) @variable
(event_declaration type: (_) @type name: (_) @name accessors: (_)? @body) @variable
[(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value)))
 (event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name)))] @variable
(enum_member_declaration name: (_) @name) @variable
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name @public) @variable))
(class_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @variable))
(struct_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @variable))

(accessor_declaration [(modifier) (attribute_list)] @skip)
(modifier ["public" "protected"]) @modifier @public
(modifier "private") @modifier @private
(modifier "abstract") @modifier @abstract
[(modifier "override") (explicit_interface_specifier)] @modifier @override
(attribute_list) @decorator
(attribute_argument (assignment_expression left: (_) @skip))
(attribute name: (_) @callee) @decorator

; Locals
[(block) (accessor_declaration) (arrow_expression_clause) (lambda_expression) (anonymous_method_expression) (delegate_declaration)
 (for_statement) (foreach_statement) (catch_clause) (switch_expression_arm) (query_expression)] @scope
(variable_declaration type: (_) @type (variable_declarator . [(identifier) (tuple_pattern)] @name (_)? @value) @variable)
(invocation_expression function: (member_access_expression expression: (_) @each name: (identifier) @_name)
  arguments: (argument_list . (argument (lambda_expression parameters: (implicit_parameter) @local)))
  (#any-of? @_name "Select" "SelectMany" "Where" "Any" "All" "First" "FirstOrDefault" "OrderBy" "GroupBy" "Sum" "ForEach"))
(parameter type: (_)? @type name: (_) @name) @local
(parameter_list type: (_) @type . name: (_) @name @local)
(implicit_parameter) @local @identifier
(type_parameter name: (_) @local)
(foreach_statement type: (_)? @type left: (_) @name right: (_) @each body: (_) @local)
(foreach_statement left: (_) @skip)
(from_clause name: (_) @name (_) @each .) @local
[(declaration_pattern type: (_) @type name: (_) @name) (declaration_expression type: (_) @type name: (_) @name)
 (catch_declaration type: (_) @type name: (_) @name)] @local
(assignment_expression left: (identifier) @name right: (_) @value) @assign
[(tuple_pattern) (tuple_type) (tuple_expression)] @tuple

; Types
(generic_name (identifier) @_name (type_argument_list . (_) @type) (#any-of? @_name "Task" "ValueTask" "Nullable")) @same
(generic_name (identifier) @_name (type_argument_list (_) @type .)
  (#match? @_name "^I?(ReadOnly|Immutable|Concurrent|Async|Sorted|Hash)?(List|Collection|Enumerable|Queryable|Set|Dictionary|Queue|Stack|Array|Span)$")) @list
(generic_name (identifier) @name @value) @same @part
(array_type type: (_) @type) @list
[(nullable_type type: (_) @value) (ref_type type: (_) @value) (tuple_element type: (_) @value) (alias_qualified_name name: (_) @value)] @same
(qualified_name qualifier: (_) @object name: (_) @name) @member
((predefined_type) @global (#not-eq? @global "void"))

; Values
(identifier) @identifier
"this" @this
"base" @super
(invocation_expression function: (identifier) @_name (#eq? @_name "nameof")) @skip
(invocation_expression function: (_) @callee arguments: (_)) @call
(object_creation_expression type: (generic_name) @type) @same
(object_creation_expression type: (_) @callee) @call
(object_creation_expression initializer: (initializer_expression (assignment_expression left: (identifier) @skip)))
(member_access_expression expression: _ @object name: (_) @name) @member
(conditional_access_expression condition: _ @object (member_binding_expression name: (_) @name)) @member
(element_access_expression expression: _ @value) @element
[(cast_expression type: (_) @type) (as_expression right: (_) @type) (array_creation_expression type: (_) @type)] @same
[(await_expression (_) @value) (parenthesized_expression _ @value . ")") (postfix_unary_expression (_) @value)
 (conditional_expression consequence: (_) @value) (binary_expression left: (_) @value operator: "??")] @same
(argument name: (_) @skip)
(argument (_) @value .) @same
[(string_literal) (verbatim_string_literal)] @list
(interpolated_string_expression) @list
