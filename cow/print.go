package cow

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/printing"
)

// String prints the elements as fmt does those of a slice. It never panics: an array that
// is stale or is being modified prints its state, and one that leads back to itself "[...]".
func (a Array[T]) String() string {
	return describe(a.s, func() string { return fmt.Sprint(a.elements()) })
}

// LogValue makes package slog print what String does.
func (a Array[T]) LogValue() slog.Value { return slog.StringValue(a.String()) }

// MarshalJSON encodes the elements as a slice of them. It returns an error if they hold
// a handle, or lead back to the array.
func (a Array[T]) MarshalJSON() (text []byte, err error) {
	err = visit(a.s, func() (err error) {
		text, err = json.Marshal(append([]T{}, a.elements()...)) // a copy, as a method of T could keep its address
		return err
	})
	return text, err
}

// UnmarshalJSON decodes a slice, and assigns an owned array of its elements to a.
// After an error, a is as it was.
func (a *Array[T]) UnmarshalJSON(text []byte) error {
	var elements []T
	w := object.ElementWitnessesFor[T]()
	if w.Err != nil {
		return w.Err
	}
	if err := json.Unmarshal(text, &elements); err != nil {
		for _, v := range elements {
			object.Discard(w, v)
		}
		return err
	}
	a.Assign(Of(elements...))
	return nil
}

// String is [Array.String], in the form of a map. The entries are sorted by their text.
func (d Dictionary[K, V]) String() string {
	return describe(d.s, func() string {
		var entries []string
		for _, e := range d.table().elements {
			entries = append(entries, fmt.Sprintf("%v:%v", e.Key, e.Value))
		}
		slices.Sort(entries)
		return "map[" + strings.Join(entries, " ") + "]"
	})
}

// LogValue makes package slog print what String does.
func (d Dictionary[K, V]) LogValue() slog.Value { return slog.StringValue(d.String()) }

// MarshalJSON is [Array.MarshalJSON], in the form of a map. It returns an error for a key
// that package json does not take in a map.
func (d Dictionary[K, V]) MarshalJSON() (text []byte, err error) {
	m, err := newMap[K, V]()
	if err != nil {
		return nil, err
	}
	err = visit(d.s, func() (err error) {
		for _, e := range d.table().elements {
			m.Elem().SetMapIndex(reflect.ValueOf(&e.Key).Elem(), reflect.ValueOf(&e.Value).Elem())
		}
		text, err = json.Marshal(m.Interface())
		return err
	})
	return text, err
}

// UnmarshalJSON is [Array.UnmarshalJSON], in the form of a map. Unlike with a Go map, the
// result replaces the entries that d had.
func (d *Dictionary[K, V]) UnmarshalJSON(text []byte) error {
	// The values stay text for now, since package json would drop a value that owns
	// something if its key came twice.
	m, err := newMap[K, json.RawMessage]()
	if err = errors.Join(err, keyTypeFor[K]().err, object.ElementWitnessesFor[entry[K, V]]().Err); err != nil {
		return err
	}
	if err := json.Unmarshal(text, m.Interface()); err != nil {
		return err
	}
	var decoded Dictionary[K, V]
	defer decoded.Release()
	for k, raw := range m.Elem().Seq2() {
		var v V
		err := json.Unmarshal(raw.Bytes(), &v)
		if decoded.Set(k.Interface().(K), v); err != nil {
			return err
		}
	}
	d.Assign(decoded.Move())
	return nil
}

// newMap returns a pointer to an empty map[K]V, if JSON can have such keys.
func newMap[K, V any]() (reflect.Value, error) {
	key := reflect.TypeFor[K]()
	if !key.Comparable() || key.Kind() == reflect.Interface {
		return reflect.Value{}, &json.UnsupportedTypeError{Type: key}
	}
	m := reflect.New(reflect.MapOf(key, reflect.TypeFor[V]()))
	m.Elem().Set(reflect.MakeMap(m.Type().Elem()))
	return m, nil
}

// describe returns the result of contents, or a few words on why s has none to show.
func describe(s object.Strong, contents func() string) (text string) {
	switch err := visit(s, func() error { text = contents(); return nil }); {
	case err == nil:
		return text
	case errors.Is(err, printing.ErrEndless):
		return "[...]"
	case errors.Is(err, ErrOverlap):
		return "[being modified]"
	}
	return s.Describe(nil)
}

// visit calls f, which prints the collection whose storage is s, unless there is nothing to
// read or no end to it.
func visit(s object.Strong, f func() error) error {
	if s.Equal(lent) || !s.IsNil() && !s.IsValid() {
		return storageFault(s)
	}
	return printing.Visit(s.Header().Address(), f)
}
