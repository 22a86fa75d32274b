; A lower-case tag is HTML's.
([(jsx_opening_element name: (identifier) @skip) (jsx_self_closing_element name: (identifier) @skip)] (#match? @skip "^[a-z]"))
([(jsx_opening_element name: (_) @callee) (jsx_self_closing_element name: (_) @callee)] @call (#match? @callee "^[^a-z]|\\."))
[(jsx_closing_element) (jsx_namespace_name)] @skip
