((comment) @skip (#match? @skip "^# *(frozen_string_literal|encoding|coding|typed|rubocop):"))
(comment) @comment
(call !receiver method: (identifier) @_name arguments: (argument_list (string . (string_content) @module @all .))
  (#any-of? @_name "require" "require_relative" "require_dependency" "load" "autoload")) @import

; Definitions. A module with methods of its own is there to be mixed in.
(class name: (_) @name [(body_statement) "end"] @body) @class
(superclass (_) @base)
(module name: (_) @name body: (body_statement [(method) (singleton_method) (singleton_class)]) @body) @interface
(module name: (_) @name [(body_statement) "end"] @body) @namespace
(assignment left: [(constant) (identifier)] @name right: (call receiver: (constant) @_maker method: (identifier) @_name block: (_)? @body)
  (#any-of? @_maker "Class" "Module" "Struct" "Data") (#any-of? @_name "new" "define")) @class
(assignment left: [(constant) (identifier)] right: (call receiver: (constant) @_maker arguments: (argument_list . (_) @base) (#eq? @_maker "Class")))
(scope_resolution scope: (_)? @owner name: (_) @name) @part
(body_statement (call !receiver method: (identifier) @_name @skip arguments: (argument_list [(constant) (scope_resolution)] @base)
  (#any-of? @_name "include" "extend" "prepend")))
[(method name: (_) @name [body: (_) "end"] @body) (singleton_method name: (_) @name [body: (_) "end"] @body)] @function
(alias name: (_) @name alias: (_) @body) @function
(call !receiver method: (identifier) @_name arguments: (argument_list . (simple_symbol) @name) @body
  (#any-of? @_name "alias_method" "define_method")) @function
(call !receiver method: (identifier) @_name arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_name "attr" "attr_reader" "attr_writer" "attr_accessor")) @field
(call !receiver method: (identifier) @_name arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_name "belongs_to" "has_one" "has_many" "scope")) @field
[(assignment left: (instance_variable) @name @private right: (_) @value)
 (operator_assignment left: (instance_variable) @name @private right: (_) @value)] @field
(assignment left: [(identifier) (constant) (left_assignment_list)] @name right: (_) @value) @variable

(body_statement (identifier) @section @private @skip (#any-of? @skip "private" "protected"))
(body_statement (identifier) @section @public @skip (#eq? @skip "public"))
(singleton_class "end" @section @public)
(call !receiver method: (identifier) @modifier @private arguments: (argument_list . [(method) (singleton_method)])
  (#any-of? @private "private" "protected" "private_class_method"))
(call !receiver method: (identifier) @private arguments: (argument_list (simple_symbol) @name)
  (#any-of? @private "private" "protected" "private_class_method" "private_constant")) @export

; Locals
[(block) (do_block) (lambda)] @scope
(call receiver: (_) @each method: (identifier) @_name block: (_ parameters: (block_parameters . (identifier) @local))
  (#any-of? @_name "each" "each_with_index" "map" "flat_map" "select" "reject" "find" "any?" "all?" "sum" "sort_by"))
(call receiver: (_) @value method: (identifier) @_name block: (_ parameters: (block_parameters . (identifier) @local))
  (#any-of? @_name "tap" "then"))
[(method_parameters (identifier) @local) (block_parameters (identifier) @local) (lambda_parameters (identifier) @local)]
[(optional_parameter name: (_) @name value: (_) @value) (keyword_parameter name: (_) @name value: (_)? @value) (destructured_parameter)
 (splat_parameter name: (_) @name) (hash_splat_parameter name: (_) @name) (block_parameter name: (_) @name)] @local
(operator_assignment left: (identifier) @name right: (_) @value) @assign
(operator_assignment left: (identifier) @skip)
(for pattern: (_) @name value: (in (_) @each)) @local
(rescue exceptions: (exceptions . (_) @type)? variable: (exception_variable (_) @local))
(in_clause pattern: [(identifier) (array_pattern)] @local)
[(left_assignment_list) (right_assignment_list)] @tuple

; Values
((identifier) @self (#eq? @self "new"))
(identifier) @call @callee @identifier
[(constant) (instance_variable)] @global
(call !receiver method: (identifier) @_name arguments: (argument_list (simple_symbol) @global)
  (#match? @_name "^(before_|after_|around_|validate$|helper_method$|send$|method$)"))
(self) @this
(super) @super
(call receiver: (self) method: (identifier) @_name (#eq? @_name "class")) @self
(call receiver: (_) @value method: (identifier) @_name (#any-of? @_name "freeze" "dup" "clone" "tap")) @same
(call !receiver method: (identifier) @callee (#eq? @callee "new")) @call
(call receiver: (_) @callee method: (identifier) @skip (#eq? @skip "new")) @call
(call receiver: (_)? @object method: [(identifier) (constant)] @name) @call
(scope_resolution scope: (_)? @object name: (_) @name) @member
(element_reference object: (_) @value) @element
[(parenthesized_statements (_) @value .) (conditional consequence: (_) @value) (binary operator: "||" right: (_) @value)] @same
(string . (string_content) .) @list
(array . (_) @value) @list
[(string) (array) (hash) (string_array) (symbol_array) (regex) (integer) (float) (range)] @list
