[(line_comment) (block_comment)] @comment
(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration (_) @module (asterisk) @all) @import
(import_declaration [(identifier) (scoped_identifier)] @path .) @import
[(module_declaration) (break_statement) (continue_statement)] @skip
(labeled_statement . (identifier) @skip)

; Definitions
[(class_declaration name: (_) @name body: (_) @body) (record_declaration name: (_) @name body: (_) @body)] @class
[(interface_declaration name: (_) @name body: (_) @body) (annotation_type_declaration name: (_) @name body: (_) @body)] @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
[(superclass (_) @base) (super_interfaces (type_list (_) @base)) (extends_interfaces (type_list (_) @base))]
[(method_declaration type: (_) @type name: (_) @name body: (_)? @body) (annotation_type_element_declaration type: (_) @type name: (_) @name)
 (constructor_declaration name: (_) @name body: (_) @body) (compact_constructor_declaration name: (_) @name body: (_) @body)] @method
(enum_constant name: (_) @name body: (_)? @body) @field @public
(record_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @name) @field @public))
[(field_declaration type: (_) @type declarator: (_ name: (_) @name value: (_)? @value))
 (constant_declaration type: (_) @type declarator: (_ name: (_) @name value: (_)? @value))] @variable
(modifiers ["public" "protected"] @modifier @public)
(modifiers "private" @modifier @private)
[(marker_annotation name: (_) @callee) (annotation name: (_) @callee arguments: (_))] @decorator

; Locals
[(block) (lambda_expression) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_block)] @scope
(local_variable_declaration type: (_) @type declarator: (_ name: (_) @name value: (_)? @value) @variable)
(resource type: (_) @type name: (_) @name value: (_) @value) @variable
[(formal_parameter type: (_) @type name: (_) @name) (catch_formal_parameter (catch_type . (_) @type) name: (_) @name)
 (instanceof_expression right: (_) @type name: (_) @name) (type_pattern (_) @type . (identifier) @name)
 (record_pattern_component (_) @type . (identifier) @name)] @local
(spread_parameter (_) @type . (variable_declarator) @name) @local
(spread_parameter (variable_declarator name: (_) @name) @part @many)
(enhanced_for_statement type: (_) @type name: (_) @name @skip value: (_) @each body: (_) @local)
(method_invocation object: (_) @each name: (_) @_f arguments: (_ . (lambda_expression parameters: (identifier) @local)) (#any-of? @_f "forEach" "removeIf"))
[(lambda_expression parameters: (identifier) @local) (inferred_parameters (identifier) @local)]
(type_parameter (type_identifier) @name (type_bound . (_) @value)?) @local

; Types
((type_identifier) @same @skip (#eq? @same "var"))
((type_identifier) @list (#any-of? @list "String" "Integer" "Long" "Boolean" "StringBuilder"))
(type_identifier) @identifier
[(integral_type) (floating_point_type) (boolean_type)] @list
(array_type element: (_) @type) @list
(generic_type . (type_identifier) @_name (type_arguments (_) @type .)
  (#any-of? @_name "List" "ArrayList" "LinkedList" "Set" "HashSet" "Collection" "Iterable" "Iterator" "Queue" "Deque" "Map" "HashMap" "Optional")) @list
[(generic_type . (_) @value) (annotated_type (_) @value .) (wildcard (_) @value .)] @same
[(scoped_type_identifier . (_) @object (type_identifier) @name .) (scoped_identifier scope: (_) @object name: (_) @name)] @member

; Values
(identifier) @identifier
(this) @this
(super) @super
(field_access object: (_) @value field: (this)) @same
(field_access object: (_) @object field: (_) @name) @member
(method_reference . (_) @object (identifier) @name .) @member
(method_invocation object: (_) @value name: (_) @_f (#any-of? @_f "get" "next" "remove" "poll" "peek" "orElse" "orElseThrow")) @element @many
(method_invocation object: (_)? @object name: (_) @name arguments: (_)) @call
(object_creation_expression type: (_) @callee arguments: (_)) @call
(array_access array: (_) @value) @element
[(cast_expression type: (_) @type) (parenthesized_expression (_) @value) (ternary_expression consequence: (_) @value)] @same
(element_value_pair key: (_) @skip)
(string_literal) @list
(class_literal) @list
