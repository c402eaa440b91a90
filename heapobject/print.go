package heapobject

import (
	"log/slog"

	"github.com/swiftrt/swiftrt/internal/object"
)

// String gives the object's class, its state and its strong count, such as
// "main.File(live, strong=2)". It never panics, and reads none of the object's fields.
func (r Ref[T]) String() string { return r.s.Describe((*T)(nil)) }

// LogValue makes package slog print what String does.
func (r Ref[T]) LogValue() slog.Value { return slog.StringValue(r.String()) }

// MarshalJSON returns an error that matches errors.ErrUnsupported, since a handle
// stands for an identity and a count, which JSON cannot hold.
func (Ref[T]) MarshalJSON() ([]byte, error) { return nil, object.ErrJSON }

// UnmarshalJSON returns the same error as MarshalJSON.
func (*Ref[T]) UnmarshalJSON([]byte) error { return object.ErrJSON }

// String is [Ref.String].
func (a Any[I]) String() string { return a.s.Describe((*I)(nil)) }

// LogValue is [Ref.LogValue].
func (a Any[I]) LogValue() slog.Value { return slog.StringValue(a.String()) }

// MarshalJSON is [Ref.MarshalJSON].
func (Any[I]) MarshalJSON() ([]byte, error) { return nil, object.ErrJSON }

// UnmarshalJSON is [Ref.UnmarshalJSON].
func (*Any[I]) UnmarshalJSON([]byte) error { return object.ErrJSON }

// String is [Ref.String].
func (u Unmanaged[T]) String() string { return "unmanaged " + u.ref.String() }

// LogValue is [Ref.LogValue].
func (u Unmanaged[T]) LogValue() slog.Value { return slog.StringValue(u.String()) }

// MarshalJSON is [Ref.MarshalJSON].
func (Unmanaged[T]) MarshalJSON() ([]byte, error) { return nil, object.ErrJSON }

// UnmarshalJSON is [Ref.UnmarshalJSON].
func (*Unmanaged[T]) UnmarshalJSON([]byte) error { return object.ErrJSON }

// String is [Ref.String], for the current object.
func (a *Atomic[T]) String() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return "atomic " + a.ref.String()
}

// LogValue is [Ref.LogValue].
func (a *Atomic[T]) LogValue() slog.Value { return slog.StringValue(a.String()) }

// MarshalJSON is [Ref.MarshalJSON].
func (*Atomic[T]) MarshalJSON() ([]byte, error) { return nil, object.ErrJSON }

// UnmarshalJSON is [Ref.UnmarshalJSON].
func (*Atomic[T]) UnmarshalJSON([]byte) error { return object.ErrJSON }
