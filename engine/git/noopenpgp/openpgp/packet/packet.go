// Package packet is empty. go-git's own tests import it, so `go mod tidy` has to find it.
package packet
