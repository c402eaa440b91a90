package property

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/printing"
)

// MarshalJSON encodes the value. It returns an error if that holds a handle.
func (s Stored[T]) MarshalJSON() ([]byte, error) { return printing.JSON(&s.value) }

// UnmarshalJSON decodes a new value, and sets it. After an error, s is as it was.
func (s *Stored[T]) UnmarshalJSON(text []byte) error {
	w := object.ElementWitnessesFor[T]()
	if w.Err != nil {
		return w.Err
	}
	var v T
	if err := json.Unmarshal(text, &v); err != nil {
		object.Discard(w, v)
		return err
	}
	s.Set(v)
	return nil
}

// MarshalJSON is [Stored.MarshalJSON].
func (o Observed[S, T]) MarshalJSON() ([]byte, error) { return o.storage.MarshalJSON() }

// UnmarshalJSON is [Stored.UnmarshalJSON]. Like a Swift init, it fires no observer.
func (o *Observed[S, T]) UnmarshalJSON(text []byte) error { return o.storage.UnmarshalJSON(text) }

var errLazyJSON = fmt.Errorf(`swiftrt: a lazy property has no JSON form; use its Get, or tag it json:"-": %w`, errors.ErrUnsupported)

// MarshalJSON returns an error that matches errors.ErrUnsupported, since it has no self
// to compute the value from.
func (Lazy[S, T]) MarshalJSON() ([]byte, error) { return nil, errLazyJSON }

// UnmarshalJSON returns the same error as MarshalJSON.
func (*Lazy[S, T]) UnmarshalJSON([]byte) error { return errLazyJSON }
