package caller

import "fmt"

// Refusal is the error for what the caller is not allowed to do, however it asks.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Refuse formats a Refusal.
func Refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }
