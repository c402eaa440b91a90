// Package printing ends the cycles that packages fmt and json cannot see, because they
// lead through a String or a MarshalJSON method.
package printing

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/goroutine"
)

const maxDepth = 1000

// ErrEndless is what Visit refuses with.
var ErrEndless = fmt.Errorf("swiftrt: a value leads back to itself, or is nested more than %d deep", maxDepth)

var visiting sync.Map // from the id of a goroutine to the []unsafe.Pointer that it is inside

// Visit calls f, which prints the value at address, unless this goroutine is already doing
// so or is too deep. address is nil for a value that has none of its own.
func Visit(address unsafe.Pointer, f func() error) error {
	id := goroutine.ID()
	var outer []unsafe.Pointer
	if found, ok := visiting.Load(id); ok {
		outer = found.([]unsafe.Pointer)
		defer visiting.Store(id, outer)
	} else {
		defer visiting.Delete(id)
	}
	if len(outer) == maxDepth || address != nil && slices.Contains(outer, address) {
		return ErrEndless
	}
	visiting.Store(id, append(outer, address))
	return f()
}

// JSON is json.Marshal for the MarshalJSON method of a wrapper around v.
func JSON(v any) (text []byte, err error) {
	err = Visit(nil, func() (err error) {
		text, err = json.Marshal(v)
		return err
	})
	return text, err
}
