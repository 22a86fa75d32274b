package engine

import (
	"context"
)

type attachment struct{}

// Detached returns a context under which a call is carried out even if ctx ends. Only waiting is cut short.
func Detached(ctx context.Context) context.Context {
	return context.WithValue(context.WithoutCancel(ctx), attachment{}, ctx)
}

func attached(ctx context.Context) context.Context {
	if original, ok := ctx.Value(attachment{}).(context.Context); ok {
		return original
	}
	return ctx
}
