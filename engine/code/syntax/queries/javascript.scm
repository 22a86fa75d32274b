(class_heritage (_) @base)
(field_definition property: (_) @name value: [(function_expression body: (_) @body) (arrow_function body: (_) @body)]) @method
(field_definition property: (_) @name value: (_)? @value) @field
