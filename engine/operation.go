package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/project"
)

// Operation is one thing that Mesh offers as a tool, over HTTP, or both.
type Operation struct {
	Name        string
	Description string
	Effect      project.Effect
	Toolset     config.Toolset // empty if it is no tool
	Routes      []string       // a method and a path, whose wildcards are named after parameters
	Rare        []string       // arguments that work, but are left out of the tool list, which an agent pays for in every request
	Handler
}

// Handler is the method that carries an operation out, with the types that it takes and gives.
type Handler struct {
	Replies []Reply // one, unless the input chooses among them

	input reflect.Type
	run   func(context.Context, caller.Caller, arguments) (any, error)
}

// Reply is a type that an operation answers with.
type Reply struct {
	Name string // in the OpenAPI document. Generated clients use it, so it stays when the Go type is renamed
	Type reflect.Type
}

// ReplyOf names the type T.
func ReplyOf[T any](name string) Reply {
	return Reply{Name: name, Type: reflect.TypeFor[T]()}
}

// handle makes a Handler of a typed method. The input's fields and their tags become the operation's parameters.
func handle[In, Out any](method func(context.Context, caller.Caller, In) (Out, error), replyName string) Handler {
	return handleMany(method, ReplyOf[Out](replyName))
}

// handleMany is handle for a method whose reply is of one of several types.
func handleMany[In, Out any](method func(context.Context, caller.Caller, In) (Out, error), replies ...Reply) Handler {
	run := func(ctx context.Context, c caller.Caller, args arguments) (any, error) {
		var input In
		if err := args.decode(&input); err != nil {
			return nil, err
		}
		return method(ctx, c, input)
	}
	return Handler{Replies: replies, input: reflect.TypeFor[In](), run: run}
}

// readArguments and writeArguments describe the caller rather than the input. Every operation takes one of them.
type readArguments struct {
	Namespace      string `json:"namespace"`
	IncludePrivate bool   `json:"include_private"`
}

type writeArguments struct {
	Namespace string `json:"namespace"`
	Session   string `json:"session"`
}

// Parameters lists the operation's arguments.
func (op Operation) Parameters() []Parameter {
	common := reflect.TypeFor[writeArguments]()
	if op.Effect == project.Reads {
		common = reflect.TypeFor[readArguments]()
	}
	return append(parametersOf(op.input), parametersOf(common)...)
}

// Call runs the operation on a JSON object of arguments, and on any that came as text, as in a URL. Those take precedence.
func (op Operation) Call(ctx context.Context, c caller.Caller, object json.RawMessage, texts map[string][]string) (reply any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = nil
			err = fmt.Errorf("%s %w (%v); other calls still work", op.Name, errPanic, cause)
		}
	}()
	args, err := parseArguments(object)
	if err != nil {
		return nil, err
	}
	if err := args.addTexts(texts); err != nil {
		return nil, err
	}

	var read readArguments
	if err := args.decode(&read); err != nil {
		return nil, err
	}
	var write writeArguments
	if err := args.decode(&write); err != nil {
		return nil, err
	}
	c.Namespace = cmp.Or(read.Namespace, c.Namespace)
	c.IncludePrivate = c.IncludePrivate || read.IncludePrivate
	c.Session = cmp.Or(c.Session, caller.Handle(write.Session), c.Process)
	return op.run(ctx, c, args)
}
