// Package trap builds the errors that the library panics with.
//
// Where Swift has a message for the fault, it is the first line, word for word.
// The library's own account, which names the Go type and the likely cause,
// follows on a line that starts with "swiftrt: ".
package trap

import "fmt"

type fault struct {
	kind error
	text string
}

func (f *fault) Error() string { return f.text }
func (f *fault) Unwrap() error { return f.kind }

// New returns an error that matches kind under errors.Is, for a fault that
// Swift has no message for.
func New(kind error, format string, args ...any) error {
	return &fault{kind, "swiftrt: " + fmt.Sprintf(format, args...)}
}

// Swift is New for a fault that Swift reports with message.
func Swift(kind error, message, format string, args ...any) error {
	return &fault{kind, message + "\n" + New(kind, format, args...).Error()}
}
