(using_declaration "namespace" @all (_) @module) @import
(using_declaration . "using" . (qualified_identifier) @path) @import
(namespace_alias_definition name: (_) @as (_) @module) @import

; Definitions
(namespace_definition name: (_) @name body: (_) @body) @namespace
(class_specifier name: (_) @name body: (_) @body) @class
(class_specifier "class" @section @private body: (_))
(field_declaration_list (access_specifier ["public" "protected"]) @section @public)
(field_declaration_list (access_specifier "private") @section @private)
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
[(alias_declaration name: (_) @name type: (_) @type) (concept_definition name: (_) @name)] @alias
(function_definition declarator: (function_declarator (trailing_return_type (_) @type)) @name body: (_) @body) @function
(function_definition type: (_)? @type declarator: (_) @name [(field_initializer_list) (default_method_clause) (try_statement)] @body) @function
(declaration !type declarator: (_) @name) @variable
(function_declarator declarator: (_) @name (virtual_specifier) @override) @part @callable
(template_declaration parameters: (_) @modifier)
(declaration_list (function_definition (storage_class_specifier "static") @modifier @private))
[(friend_declaration (declaration) @skip) (template_instantiation) @skip]

; Declarators
[(reference_declarator (_) @name) (variadic_declarator (_) @name) (qualified_identifier scope: (_)? @owner name: (_) @name)
 (template_function name: (_) @name) (template_method name: (_) @name) (template_type name: (_) @name) (dependent_name (_) @name)] @part
(operator_cast) @part @name @callable

; Locals
[(lambda_expression) (for_range_loop) (catch_clause) (requires_expression)] @scope
(template_declaration) @block
[(optional_parameter_declaration type: (_) @type declarator: (_) @name) (variadic_parameter_declaration declarator: (_) @name)
 (lambda_capture_initializer left: (_) @name right: (_) @value)
 (type_parameter_declaration (_) @name) (variadic_type_parameter_declaration (_) @name) (optional_type_parameter_declaration name: (_) @name)] @local
(for_range_loop type: (_) @type declarator: (_) @name @skip right: (_) @each body: (_) @local)
(declaration type: (_) @type declarator: (_) @name value: (_) @value) @variable
(structured_binding_declarator) @tuple

; Types
((qualified_identifier) @list (#any-of? @list "std::string" "std::string_view"))
(qualified_identifier name: (template_type name: (_) @_name arguments: (_ . (_) @type))
  (#any-of? @_name "unique_ptr" "shared_ptr" "weak_ptr" "optional" "reference_wrapper")) @same
(qualified_identifier scope: (_) @_std name: (template_type name: (_) @_name arguments: (_ (_) @type .))
  (#eq? @_std "std") (#any-of? @_name "vector" "list" "deque" "set" "unordered_set" "map" "unordered_map" "span")) @list
(qualified_identifier scope: (_)? @object name: (_) @name) @member
[(template_type name: (_) @value) (template_function name: (_) @value) (class_specifier name: (_) @value) (dependent_type (_) @value)] @same
(namespace_identifier) @global

; Values
(this) @this
(call_expression function: [(template_function name: (_) @_f arguments: (_ . (_) @type))] (#any-of? @_f "static_cast" "dynamic_cast" "reinterpret_cast" "const_cast")) @same
(call_expression function: (qualified_identifier name: (template_function name: (_) @_f arguments: (_ . (_) @callee))) (#any-of? @_f "make_unique" "make_shared")) @call
(call_expression function: (field_expression argument: (_) @value field: (_) @_f) (#any-of? @_f "front" "back" "at")) @element @many
(new_expression type: (_) @callee) @call
(compound_literal_expression type: [(type_identifier) (qualified_identifier) (template_type)] @callee) @call
(raw_string_literal) @list
