; What JavaScript and TypeScript share.
(comment) @comment

; Modules
(import_statement (import_clause (identifier) @as @default) source: (_) @module) @import
(import_statement (import_clause (namespace_import (_) @as)) source: (_) @module) @import
(import_statement (import_clause (named_imports (import_specifier name: (_) @name alias: (_)? @as))) source: (_) @module) @import
(import_statement . source: (_) @module) @import
(export_statement (export_clause (export_specifier name: (_) @name alias: (_)? @as)) source: (_) @module) @import
(export_statement (namespace_export (_) @as) source: (_) @module) @import
(export_statement "*" @all source: (_) @module) @import
(export_statement "export" @modifier @public "default"? @default declaration: (_))
(export_statement declaration: (_ (variable_declarator name: (_) @name))) @export @public
(export_statement (export_clause (export_specifier name: (_) @name alias: _ @_as)) !source (#eq? @_as "default")) @export @public @default
(export_statement (export_clause (export_specifier name: (_) @name)) !source) @export @public
(export_statement (export_clause (export_specifier name: (_) @value alias: (identifier) @name (#not-eq? @name "default")) @variable @public) !source)
(export_statement value: [(identifier) @name (call_expression arguments: (arguments . (identifier) @name))]) @export @public @default
(export_statement "default" @name value: [(function_expression body: (_) @body) (arrow_function body: (_) @body)]) @function @public @default
(export_statement "default" @name value: (class body: (_) @body)) @class @public @default

; CommonJS
(variable_declarator
  name: [(identifier) @as
         (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern key: (_) @name value: (identifier) @as)])]
  value: [(call_expression function: [(identifier) (import)] @_f arguments: (arguments . (string) @module))
          (await_expression (call_expression function: (import) @_f arguments: (arguments . (string) @module)))]
  (#any-of? @_f "require" "import")) @import
(variable_declarator name: (identifier) @as
  value: (member_expression object: (call_expression function: (identifier) @_f arguments: (arguments . (string) @module)) property: (_) @name)
  (#eq? @_f "require")) @import
(assignment_expression left: (member_expression) @_left @all
  right: (call_expression function: (identifier) @_f arguments: (arguments . (string) @module))
  (#eq? @_left "module.exports") (#eq? @_f "require")) @import
(assignment_expression left: (member_expression object: (_) @_left property: (_) @as)
  right: (call_expression function: (identifier) @_f arguments: (arguments . (string) @module))
  (#any-of? @_left "exports" "module.exports") (#eq? @_f "require")) @import
; A function that only loads a module is how lazy components and routes name its default export.
(arrow_function body: [(call_expression function: (import) arguments: (arguments . (string) @module)) @loaded
                       (await_expression (call_expression function: (import) arguments: (arguments . (string) @module)) @loaded)]) @default
(return_statement (call_expression function: (import) arguments: (arguments . (string) @module)) @loaded) @default
(call_expression function: [(identifier) (import)] @_f arguments: (arguments . (string) @module) (#any-of? @_f "require" "import")) @loaded
(assignment_expression left: (member_expression) @_left right: [(function_expression name: (_) @name body: (_) @body)] (#eq? @_left "module.exports")) @function @public @default
(assignment_expression left: (member_expression property: (_) @name) @_left
  right: [(function_expression !name body: (_) @body) (arrow_function body: (_) @body)] (#eq? @_left "module.exports")) @function @public @default
(assignment_expression left: (member_expression) @_left right: (class name: (_) @name body: (_) @body) (#eq? @_left "module.exports")) @class @public @default
(assignment_expression left: (member_expression) @_left right: [(identifier) @name (new_expression constructor: (identifier) @name)]
  (#eq? @_left "module.exports")) @export @public @default
(assignment_expression left: (member_expression) @_left right: (object [(shorthand_property_identifier) @name (pair value: (identifier) @name)])
  (#eq? @_left "module.exports")) @export @public
(assignment_expression left: (member_expression) @_left
  right: (object [(method_definition name: (_) @name body: (_) @body)
                  (pair key: (_) @name value: [(function_expression body: (_) @body) (arrow_function body: (_) @body)])] @function @public)
  (#eq? @_left "module.exports"))
(assignment_expression left: (member_expression object: (_) @_left property: (_) @name)
  right: [(function_expression body: (_) @body) (arrow_function body: (_) @body) (generator_function body: (_) @body)]
  (#any-of? @_left "exports" "module.exports")) @function @public
(assignment_expression left: (member_expression object: (_) @_left property: (_) @name) right: (class body: (_) @body)
  (#any-of? @_left "exports" "module.exports")) @class @public
(assignment_expression left: (member_expression object: (_) @_left) right: (identifier) @name (#any-of? @_left "exports" "module.exports")) @export @public
(assignment_expression left: (member_expression object: (_) @_left property: (_) @name) right: (_) @value
  (#any-of? @_left "exports" "module.exports")) @variable @public

; Definitions
[(function_declaration name: (_) @name body: (_) @body) (generator_function_declaration name: (_) @name body: (_) @body)] @function
(class_declaration name: (_) @name body: (_) @body) @class
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @class
(variable_declarator name: (identifier) @name
  value: [(function_expression body: (_) @body) (arrow_function body: (_) @body) (generator_function body: (_) @body)]) @function
(variable_declarator name: (identifier) @name
  value: (call_expression function: [(identifier) @_f (member_expression property: (_) @_f)]
    arguments: (arguments . [(function_expression body: (_) @body) (arrow_function body: (_) @body)]))
  (#any-of? @_f "memo" "forwardRef" "useCallback" "observer" "debounce" "throttle" "memoize")) @function
(variable_declarator name: (_) @name value: (_)? @value) @variable
(assignment_expression
  left: (member_expression object: [(member_expression object: (_) @owner property: (_) @_p) (_) @owner] property: (_) @name)
  right: [(function_expression body: (_) @body) (arrow_function body: (_) @body) (generator_function body: (_) @body)]
  (#eq? @_p "prototype")) @method
(assignment_expression left: (member_expression object: (member_expression) @owner property: (_) @name)
  right: [(function_expression body: (_) @body) (arrow_function body: (_) @body) (generator_function body: (_) @body)]) @method
(assignment_expression left: (member_expression object: (_) @owner property: (_) @_p) right: (object) (#eq? @_p "prototype")) @extension
(assignment_expression left: (subscript_expression object: (_) @owner index: (string) @name)
  right: [(function_expression body: (_) @body) (arrow_function body: (_) @body)]) @method
(assignment_expression left: (member_expression object: (member_expression object: (_) @owner property: (_) @_p) property: (_) @name)
  right: (_) @value (#eq? @_p "prototype")) @variable
; In a block, a function's own name says more than that of the variable that it passes through.
(statement_block (expression_statement (assignment_expression left: (identifier) right: (function_expression name: (_) @name body: (_) @body)) @function))
(assignment_expression left: (identifier) @name
  right: [(function_expression body: (_) @body) (arrow_function body: (_) @body) (generator_function body: (_) @body)]) @function
(assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value) @field
(assignment_expression left: (identifier) @name right: (_) @value) @assign
(method_definition name: (_) @name body: (_) @body) @method
(pair key: (_) @name value: [(function_expression body: (_) @body) (arrow_function body: (_) @body) (generator_function body: (_) @body)]) @method
[(assignment_expression left: (subscript_expression index: [(identifier) (member_expression)]) right: (function_expression name: (_) @name body: (_) @body) @function)
 (arguments (function_expression name: (_) @name body: (_) @body) @function)
 (return_statement (function_expression name: (_) @name body: (_) @body) @function)
 (parenthesized_expression (function_expression name: (_) @name body: (_) @body) @function)]
(class name: (_) @name body: (_) @body) @class
(decorator [(call_expression function: (_) @callee arguments: (_)) (_) @callee]) @decorator

; Locals. A block is a scope only if it needs to be, since a var outlives it.
[(function_expression) (generator_function) (arrow_function) (class_static_block) (catch_clause) (switch_body)] @scope
[(for_statement (lexical_declaration)) (for_in_statement kind: ["let" "const"])] @scope
[(if_statement (statement_block (lexical_declaration)) @scope) (else_clause (statement_block (lexical_declaration)) @scope)
 (try_statement (statement_block (lexical_declaration)) @scope) (while_statement (statement_block (lexical_declaration)) @scope)
 (statement_block (statement_block) @scope) (program (statement_block) @scope)]
[(function_expression name: (_) @skip) (generator_function name: (_) @skip)]
; A closure may use a variable that is declared after it.
(statement_block (_ (variable_declarator name: (_) @name
  value: [(call_expression) (await_expression) (new_expression) (member_expression) (identifier) (object) (array) (ternary_expression) (binary_expression)]))) @early
(arrow_function parameter: (_) @local)
(catch_clause parameter: (_) @local)
(for_in_statement left: (_) @skip @name right: (_) @each body: (_) @local)
(call_expression function: (member_expression object: (_) @each property: (_) @_f)
  arguments: (arguments . (arrow_function [parameter: (_) @name @local parameters: (_ . (_) @name @local)]))
  (#any-of? @_f "map" "forEach" "filter" "find" "some" "every" "flatMap"))
(call_expression function: (member_expression object: (call_expression function: (import)) @value property: (_) @_f)
  arguments: (arguments . (arrow_function [parameter: (_) @name @local parameters: (_ . (_) @name @local)])) (#eq? @_f "then"))
; A store's selector is given the store, and the function that makes a store is given a way to get it.
(call_expression function: (identifier) @value
  arguments: (arguments . [(arrow_function [parameter: (_) @name @local parameters: (_ . (_) @name @local .)]
                             body: [(member_expression) (parenthesized_expression) (array)])
                           (call_expression arguments: (arguments . (arrow_function [parameter: (_) @name @local parameters: (_ . (_) @name @local .)])))] .)
  (#match? @value "^use[A-Z]") (#not-any-of? @value "useCallback" "useShallow" "useRef" "useState"))
(call_expression function: (identifier) @_f
  arguments: (arguments . (identifier) @value . (arrow_function [parameter: (_) @name @local parameters: (_ . (_) @name @local .)])) (#eq? @_f "useStore"))
(variable_declarator name: (identifier) @value
  value: (call_expression arguments: (arguments . [(arrow_function parameters: (_ . (_) . (_) @name @local))
    (call_expression arguments: (arguments . [(arrow_function parameters: (_ . (_) . (_) @name @local))
      (call_expression arguments: (arguments . (arrow_function parameters: (_ . (_) . (_) @name @local))))]))]))
  (#eq? @name "get"))
(formal_parameters (_) @local)
(object_pattern [(shorthand_property_identifier_pattern) @key @name (pair_pattern key: (_) @key value: (_) @name)
                 (object_assignment_pattern left: (_) @key @name)]) @part
(object_pattern (rest_pattern (_) @name) @many) @part
(assignment_pattern left: (_) @name) @part
(array_pattern) @tuple

; Values
((identifier) @list (#any-of? @list "module" "exports" "arguments"))
(member_expression object: (_) @_o property: (_) @name (#any-of? @_o "exports" "module.exports")) @member
[(identifier) (shorthand_property_identifier) (shorthand_property_identifier_pattern)] @identifier
(this) @this
(super) @super
(member_expression object: (_) @object property: (_) @name) @member
(call_expression function: (member_expression object: (_) @value property: (_) @_f) (#eq? @_f "bind")) @same
(call_expression function: (member_expression object: (_) @value property: (_) @_f) (#any-of? @_f "get" "find" "pop" "shift" "at")) @element @many
(call_expression function: (member_expression object: (_) @value property: (_) @_f) @same (#any-of? @_f "call" "apply"))
(call_expression function: (identifier) @_f arguments: (arguments . (arrow_function body: (member_expression)) .) (#match? @_f "^use[A-Z]")) @same
(call_expression function: (identifier) @_f arguments: (arguments . (_) @value .) (#eq? @_f "storeToRefs")) @same
(call_expression function: (_) @callee arguments: (_)) @call
(new_expression constructor: (_) @callee) @call
(subscript_expression object: (_) @value) @element
[(await_expression (_) @value) (parenthesized_expression (_) @value) (assignment_expression right: (_) @value)
 (ternary_expression consequence: (_) @value) (binary_expression operator: ["||" "??"] right: (new_expression) @value)] @same
[(string) (template_string . (string_fragment) .)] @list
[(array) (template_string) (regex) (number)] @list
