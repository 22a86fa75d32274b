[(line_comment) (block_comment)] @comment

; Imports
[(use_declaration argument: [(identifier) (scoped_identifier)] @path @import) (use_list [(identifier) (scoped_identifier) (self)] @path @import)]
(use_as_clause path: (_) @path alias: (_) @as) @import
(use_wildcard (_)? @module) @import @all
(scoped_use_list path: (_) @module) @prefix
(extern_crate_declaration name: (_) @path alias: (_)? @as) @import
[(use_declaration (visibility_modifier) @skip) (inner_attribute_item) @skip (macro_rule) @skip (lifetime) @skip (label) @skip]

; Definitions
(mod_item name: (_) @name body: (_) @body) @namespace
(mod_item name: (_) @name !body) @namespace @abstract
[(struct_item name: (_) @name body: (field_declaration_list)? @body) (union_item name: (_) @name body: (_) @body)] @struct
(enum_item name: (_) @name body: (_) @body) @enum
(trait_item name: (_) @name body: (_) @body) @interface
(trait_item bounds: (_ [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
[(type_item name: (_) @name type: (_) @type) (associated_type name: (_) @name)] @alias
(impl_item trait: (_)? @type type: (_) @owner) @extension @block
(impl_item trait: (_) @section @public @override)
[(function_item name: (_) @name return_type: (_)? @type body: (_) @body) (function_signature_item name: (_) @name return_type: (_)? @type)] @function
(macro_definition name: (_) @name . (macro_rule)? @body) @macro
[(const_item name: (_) @name type: (_) @type value: (_)? @value) (static_item name: (_) @name type: (_) @type value: (_)? @value)] @variable
[(field_declaration name: (_) @name type: (_) @type) (enum_variant name: (_) @name)] @field
(ordered_field_declaration_list (visibility_modifier) @skip)
((visibility_modifier) @modifier @public @skip (#eq? @modifier "pub"))
(visibility_modifier) @skip
(attribute_item (attribute . (identifier) @_name) (#eq? @_name "macro_export")) @modifier @public @skip
(attribute_item (attribute . (identifier) @_name)
  (#any-of? @_name "inline" "allow" "expect" "deny" "cfg" "cfg_attr" "doc" "must_use" "derive" "repr" "cold" "track_caller" "non_exhaustive")) @modifier @skip
(attribute_item (attribute . (_) @callee arguments: (_)? @skip)) @decorator

; Locals
[(block) (closure_expression) (match_arm) (for_expression) (while_expression) (if_expression condition: [(let_condition) (let_chain)])] @scope
[(let_declaration pattern: (_) @name type: (_)? @type value: (_)? @value) (let_condition pattern: (_) @name value: (_) @value)] @variable
(parameter pattern: (_) @name type: (_) @type) @local
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (struct_pattern) (tuple_struct_pattern) (mut_pattern)] @local)
(for_expression pattern: (_) @name @skip value: (_) @each body: (_) @local)
(match_expression value: (_) @value body: (_ (match_arm pattern: (match_pattern . (_) @local))))
[(type_parameter name: (_) @name bounds: (_ . (_) @value)?) (const_parameter name: (_) @name)] @local
([(match_pattern . (identifier) @part) (or_pattern (identifier) @part) (tuple_pattern (identifier) @part) (tuple_struct_pattern (identifier) @part)]
  (#match? @part "^[A-Z]"))
(tuple_struct_pattern type: (_) @_name . (_) @name (#any-of? @_name "Some" "Ok")) @part
(struct_pattern (field_pattern [(shorthand_field_identifier) @key @name name: (field_identifier) @key] pattern: (_)? @name)) @part
[(mut_pattern (_) @name .) (ref_pattern (_) @name) (reference_pattern (_) @name .)] @part
[(tuple_pattern) (tuple_expression) (tuple_type)] @tuple

; Types
([(type_identifier) (identifier)] @self (#eq? @self "Self"))
((type_identifier) @list (#any-of? @list "String" "PathBuf"))
(primitive_type) @list
(generic_type type: [(type_identifier) @_name (scoped_type_identifier name: (_) @_name)] type_arguments: (_ . (lifetime)? . (_) @type)
  (#any-of? @_name "Option" "Result" "Box" "Rc" "Arc" "Pin" "Cow" "RefCell" "Mutex" "RwLock" "MutexGuard")) @same
(generic_type type: (_) @_name type_arguments: (_ (_) @type .) (#any-of? @_name "Vec" "VecDeque" "HashSet" "BTreeSet" "HashMap" "BTreeMap")) @list
(array_type element: (_) @type) @list
[(generic_type type: (_) @value) (generic_type_with_turbofish type: (_) @value) (reference_type type: (_) @value) (pointer_type type: (_) @value)
 (dynamic_type trait: (_) @value) (abstract_type trait: (_) @value) (bounded_type . (_) @value) (bracketed_type (_) @value)
 (qualified_type type: (_) @value)] @same
(type_binding name: (_) @skip)

; Values. A path's start is never a variable, and self there is the module.
[(scoped_identifier path: [(self) (super) (crate)] @global) (scoped_type_identifier path: [(self) (super) (crate)] @global)]
([(scoped_identifier path: (identifier) @global) (scoped_type_identifier path: (identifier) @global)] (#match? @global "^[a-z]"))
[(scoped_identifier path: (_)? @object name: (_) @name) (scoped_type_identifier path: (_)? @object name: (_) @name)
 (field_expression value: (_) @object field: (field_identifier) @name)] @member
(call_expression function: (field_expression value: (_) @value field: (_) @_f)
  (#any-of? @_f "unwrap" "expect" "clone" "as_ref" "as_mut" "borrow" "borrow_mut" "lock" "map_err" "ok_or" "ok_or_else" "context" "unwrap_or_default")) @same
(call_expression function: (field_expression value: (_) @value field: (_) @_f) (#any-of? @_f "get" "get_mut" "first" "last" "pop" "remove")) @element @many
(call_expression function: (_) @_f arguments: (_ (_) @value) (#any-of? @_f "Some" "Ok" "Box::new" "Arc::new" "Rc::new" "Mutex::new")) @same
(macro_invocation macro: (identifier) @_name (#any-of? @_name "vec" "format")) @list
(call_expression function: (_) @callee arguments: (_)) @call
[(struct_expression name: (_) @callee) (macro_invocation macro: (scoped_identifier) @callee) (macro_invocation macro: (identifier) @name)] @call
(index_expression . (_) @value) @element
[(generic_function function: (_) @value) (reference_expression value: (_) @value) (unary_expression (_) @value) (try_expression (_) @value)
 (await_expression (_) @value) (parenthesized_expression (_) @value) (type_cast_expression type: (_) @type)] @same
[(string_literal) (raw_string_literal)] @list
(array_expression) @list

; A macro's arguments are mere tokens.
(token_tree (_) @object . ["." "::"] . (identifier) @name @call . (token_tree . "("))
(token_tree (_) @object . ["." "::"] . (identifier) @name @member)
(token_tree (identifier) @callee @call . (token_tree . "("))

[(identifier) (type_identifier) (shorthand_field_identifier)] @identifier
(self) @this
