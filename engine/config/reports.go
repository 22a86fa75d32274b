package config

import "errors"

// RiskPattern is a project's own rule for the report on risks. That report checks it, so a bad one disturbs nothing else.
type RiskPattern struct {
	Name  string `toml:"name"`
	Regex string `toml:"regex"`
	Paths Paths  `toml:"paths"`
}

// ImportRule says what some files may not import.
type ImportRule struct {
	From Paths `toml:"from"`
	Deny Paths `toml:"deny"`
}

// Paths is patterns as in .gitignore. A single one needs no brackets.
type Paths []string

// UnmarshalTOML takes a string, or a list of them.
func (p *Paths) UnmarshalTOML(value any) error {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		pattern, isString := item.(string)
		if !isString {
			return errors.New("give a path in quotes, or a list of them")
		}
		*p = append(*p, pattern)
	}
	return nil
}
