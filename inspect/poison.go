package inspect

import (
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/layout"
)

const (
	poisonByte   = 0xDD
	poisonString = "<swiftrt: used after its last release>"

	// A poisoned slice has this many elements, and fewer than this many levels of slices.
	poisonLength, poisonDepth = 4, 3
)

func fill(memory []byte) []byte {
	if len(memory) > 0 {
		memory[0] = poisonByte
	}
	for done := 1; done < len(memory); done *= 2 {
		copy(memory[done:], memory[:done])
	}
	return memory
}

// poisonValue makes the zero value at p look wrong, so that a late read shows, and so does a
// late write of zero. It returns the value's memory, then that of the slices it has made.
func poisonValue(p unsafe.Pointer, t reflect.Type) [][]byte {
	return poisonAt(p, t, poisonDepth, [][]byte{unsafe.Slice((*byte)(p), t.Size())})
}

func poisonAt(p unsafe.Pointer, t reflect.Type, depth int, memory [][]byte) [][]byte {
	for _, spot := range spotsOf(t) {
		switch p := unsafe.Add(p, spot.offset); {
		case spot.slice != nil && depth > 1:
			elements := reflect.New(spot.slice)
			reflect.NewAt(spot.fieldType, p).Elem().Set(elements.Elem().Slice(0, poisonLength))
			memory = append(memory, unsafe.Slice((*byte)(elements.UnsafePointer()), spot.slice.Size()))
			memory = poisonAt(elements.UnsafePointer(), spot.slice, depth-1, memory)
		case spot.slice != nil:
		case spot.fieldType.Kind() == reflect.String:
			*(*string)(p) = poisonString
		default:
			fill(unsafe.Slice((*byte)(p), spot.fieldType.Size()))
		}
	}
	return memory
}

// A spot is a string, a slice or some numbers in a value.
type spot struct {
	offset    uintptr
	fieldType reflect.Type
	slice     reflect.Type // for a slice, the array that is to stand behind it
}

var spots sync.Map // reflect.Type to []spot

// spotsOf leaves out pointers and maps, which are nil, booleans, handles, and the types of
// package sync, on which a late caller would hang.
func spotsOf(t reflect.Type) (found []spot) {
	if cached, ok := spots.Load(t); ok {
		return cached.([]spot)
	}
	add := func(offset uintptr, part reflect.Type) {
		for _, s := range spotsOf(part) {
			s.offset += offset
			found = append(found, s)
		}
	}
	_, isWord := wordKinds[t]
	switch kind := t.Kind(); {
	case isWord || strings.TrimPrefix(t.PkgPath(), "internal/") == reflect.TypeFor[sync.Mutex]().PkgPath():
	case kind == reflect.Struct:
		for f := range t.Fields() {
			add(f.Offset, f.Type)
		}
	case kind == reflect.Slice:
		if t.Elem().Size() <= 1<<10 { // a larger one stays empty
			found = []spot{{fieldType: t, slice: reflect.ArrayOf(poisonLength, t.Elem())}}
		}
	case kind == reflect.String, kind >= reflect.Int && kind <= reflect.Complex128:
		found = []spot{{fieldType: t}}
	case kind == reflect.Array:
		element := spotsOf(t.Elem())
		if len(element) == 1 && element[0].fieldType.Size() == t.Elem().Size() && !layout.HasPointers(t.Elem()) {
			found = []spot{{fieldType: t}}
			break
		}
		for i := 0; i < t.Len() && len(element) > 0; i++ {
			add(uintptr(i)*t.Elem().Size(), t.Elem())
		}
	}
	spots.Store(t, found)
	return found
}
