package project

import "context"

type originalContext struct{}

// Uninterrupted returns a context under which a call is carried out even if ctx ends. Only waiting is cut short.
func Uninterrupted(ctx context.Context) context.Context {
	return context.WithValue(context.WithoutCancel(ctx), originalContext{}, ctx)
}

// ForWaiting undoes Uninterrupted, for the part of a call that only waits.
func ForWaiting(ctx context.Context) context.Context {
	if original, ok := ctx.Value(originalContext{}).(context.Context); ok {
		return original
	}
	return ctx
}
