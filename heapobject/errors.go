package heapobject

import (
	"errors"

	"github.com/swiftrt/swiftrt/internal/object"
)

// Misuse panics with an error that matches one of these, or one of those in
// packages refcount and metadata, under errors.Is.
var (
	// ErrNil matches the use of an object through a nil handle.
	ErrNil = object.ErrNil
	// ErrStale matches the use of a handle whose object has been deinitialised.
	ErrStale = object.ErrStale
	// ErrEscaped matches a Deinit that leaves its own object retained.
	ErrEscaped = object.ErrEscaped
	// ErrCast matches a forced cast to a type that the object does not have.
	ErrCast = errors.New("failed cast")
	// ErrRange matches a negative count, or an index that is out of range.
	ErrRange = object.ErrRange
)

// SetErrorHandler sets the function that takes the errors of Deinit methods after
// a plain Release, and the panics that follow the first in one teardown. It is
// called on the releasing goroutine, when the teardown is over. Nil, the default,
// logs them with package log. SetErrorHandler returns the handler that it replaces.
func SetErrorHandler(handler func(error)) (previous func(error)) {
	next := &handler
	if handler == nil {
		next = nil
	}
	if old := object.ErrorHandler.Swap(next); old != nil {
		return *old
	}
	return nil
}
