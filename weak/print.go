package weak

import (
	"log/slog"

	"github.com/swiftrt/swiftrt/internal/object"
)

// String gives the type, and the object's state and strong count, such as
// "weak main.File(live, strong=2)". It never panics, and reads none of the object's fields.
func (w Ref[T]) String() string { return "weak " + w.w.Describe((*T)(nil)) }

// LogValue makes package slog print what String does.
func (w Ref[T]) LogValue() slog.Value { return slog.StringValue(w.String()) }

// MarshalJSON returns an error that matches errors.ErrUnsupported, since a handle
// stands for an identity and a count, which JSON cannot hold.
func (Ref[T]) MarshalJSON() ([]byte, error) { return nil, object.ErrJSON }

// UnmarshalJSON returns the same error as MarshalJSON.
func (*Ref[T]) UnmarshalJSON([]byte) error { return object.ErrJSON }

// String is [Ref.String].
func (w Any[I]) String() string { return "weak " + w.w.Describe((*I)(nil)) }

// LogValue is [Ref.LogValue].
func (w Any[I]) LogValue() slog.Value { return slog.StringValue(w.String()) }

// MarshalJSON is [Ref.MarshalJSON].
func (Any[I]) MarshalJSON() ([]byte, error) { return nil, object.ErrJSON }

// UnmarshalJSON is [Ref.UnmarshalJSON].
func (*Any[I]) UnmarshalJSON([]byte) error { return object.ErrJSON }

// String is [Ref.String].
func (u Unowned[T]) String() string { return "unowned " + object.Strong(u.u).Describe((*T)(nil)) }

// LogValue is [Ref.LogValue].
func (u Unowned[T]) LogValue() slog.Value { return slog.StringValue(u.String()) }

// MarshalJSON is [Ref.MarshalJSON].
func (Unowned[T]) MarshalJSON() ([]byte, error) { return nil, object.ErrJSON }

// UnmarshalJSON is [Ref.UnmarshalJSON].
func (*Unowned[T]) UnmarshalJSON([]byte) error { return object.ErrJSON }
