// Package jsonschema takes the place of the schema validator that mcp-go's server imports.
//
// Mesh checks a tool's arguments itself and never turns that validator on. Yet the real package compiles
// five meta-schemas whenever a process starts, which is a third of the time of a hook. This one has only
// the names that mcp-go refers to, and each of its functions fails.
package jsonschema

import (
	"errors"
	"io"

	"golang.org/x/text/message"
)

func errLeftOut() error {
	return errors.New("the schema validator is left out of this program: see the replace line in go.mod")
}

// Schema is never made.
type Schema struct{}

// Validate fails.
func (*Schema) Validate(any) error { return errLeftOut() }

// Compiler compiles nothing.
type Compiler struct{}

// NewCompiler returns a Compiler.
func NewCompiler() *Compiler { return &Compiler{} }

// AddResource fails.
func (*Compiler) AddResource(string, any) error { return errLeftOut() }

// Compile fails.
func (*Compiler) Compile(string) (*Schema, error) { return nil, errLeftOut() }

// UnmarshalJSON fails.
func UnmarshalJSON(io.Reader) (any, error) { return nil, errLeftOut() }

// ValidationError is never returned.
type ValidationError struct {
	InstanceLocation []string
	Causes           []*ValidationError
	ErrorKind        interface{ LocalizedString(*message.Printer) string }
}

func (*ValidationError) Error() string { return errLeftOut().Error() }
