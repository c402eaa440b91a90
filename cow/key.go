package cow

import (
	"bytes"
	"cmp"
	"reflect"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/class"
	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// A keyType lists the parts of a type that make two of its values the same key. It is
// the conformance to Hashable that Swift's compiler would write.
type keyType struct {
	plain    []plainPart
	computed []computedPart
	isMemory bool // keys are equal if all their bytes are
	isString bool
	err      error
}

// A plainPart is read in place, so its key can stay on the stack.
type plainPart struct {
	offset, size uintptr
	kind         partKind
}

type partKind uint8

const (
	memoryPart partKind = iota
	stringPart
	floatPart
	handlePart
)

// A computedPart is handed to functions, so its key must be on the heap.
type computedPart struct {
	offset uintptr
	hash   func(p unsafe.Pointer) uint64
	equal  func(a, b unsafe.Pointer) bool
}

var keyTypes class.Cache // of *keyType

func keyTypeFor[K any]() *keyType { return keyTypeOf((*K)(nil)) }

// keyTypeOf returns the keyType of what pointer points to.
func keyTypeOf(pointer any) *keyType {
	if k := (*keyType)(keyTypes.Get(class.KeyOf(pointer))); k != nil {
		return k
	}
	t, k := reflect.TypeOf(pointer).Elem(), new(keyType)
	k.add(t, 0, names.Type(t))
	if len(k.plain) == 1 && k.plain[0].size == t.Size() {
		k.isMemory, k.isString = k.plain[0].kind == memoryPart, k.plain[0].kind == stringPart
	}
	return (*keyType)(keyTypes.Add(class.KeyOf(pointer), unsafe.Pointer(k)))
}

// add lists the parts of a t at the given offset. where names it, for messages.
func (k *keyType) add(t reflect.Type, offset uintptr, where string) {
	if part, ok, err := computedPartFor(t); ok {
		part.offset = offset
		k.computed, k.err = append(k.computed, part), cmp.Or(k.err, err)
		return
	}
	part := plainPart{offset: offset, size: t.Size()}
	switch kind := t.Kind(); {
	case t.Size() == 0:
		return
	case t == reflect.TypeFor[object.Strong]() || t == reflect.TypeFor[object.Unowned]():
		part.kind = handlePart
	case kind == reflect.Struct:
		for f := range t.Fields() {
			if f.Name != "_" {
				k.add(f.Type, offset+f.Offset, where+"."+f.Name)
			}
		}
		return
	case kind == reflect.Array:
		for i := range uintptr(t.Len()) {
			k.add(t.Elem(), offset+i*t.Elem().Size(), where)
		}
		return
	case kind == reflect.String:
		part.kind = stringPart
	case kind == reflect.Float32 || kind == reflect.Float64:
		part.kind = floatPart
	case kind == reflect.Complex64 || kind == reflect.Complex128:
		half := t.Size() / 2
		k.plain = append(k.plain, plainPart{offset, half, floatPart}, plainPart{offset + half, half, floatPart})
		return
	case !t.Comparable():
		k.err = cmp.Or(k.err, trap.New(ErrKey, "%s cannot be a key, since a %v cannot be compared. "+
			"Use a cow.Array or a string, or give the key the methods of cow.Hashable", where, kind))
		return
	}
	if last := len(k.plain) - 1; last >= 0 && part.kind == memoryPart &&
		k.plain[last].kind == memoryPart && k.plain[last].offset+k.plain[last].size == offset {
		k.plain[last].size += part.size
	} else {
		k.plain = append(k.plain, part)
	}
}

func hashKey[K any](k *keyType, key *K) uint64 {
	if k.computed != nil {
		return k.hash(unsafe.Pointer(new(*key)))
	}
	return k.hashPlain(unsafe.Pointer(key))
}

func equalKeys[K any](k *keyType, a, b *K) bool {
	if k.computed != nil {
		return k.equal(unsafe.Pointer(new(*a)), unsafe.Pointer(new(*b)))
	}
	return k.equalPlain(unsafe.Pointer(a), unsafe.Pointer(b))
}

func (k *keyType) hash(p unsafe.Pointer) uint64 {
	if k.err != nil {
		panic(k.err)
	}
	hash := k.hashPlain(p)
	for _, part := range k.computed {
		hash = mix(hash, part.hash(unsafe.Add(p, part.offset)))
	}
	return hash
}

func (k *keyType) equal(a, b unsafe.Pointer) bool {
	for _, part := range k.computed {
		if !part.equal(unsafe.Add(a, part.offset), unsafe.Add(b, part.offset)) {
			return false
		}
	}
	return k.equalPlain(a, b)
}

func (k *keyType) hashPlain(key unsafe.Pointer) (hash uint64) {
	for _, part := range k.plain {
		switch p := unsafe.Add(key, part.offset); part.kind {
		case memoryPart:
			hash = mixMemory(hash, p, part.size)
		case stringPart:
			hash = mix(hash, hashString(*(*string)(p)))
		case floatPart:
			hash = mix(hash, hashFloat(part.float(p)))
		case handlePart:
			hash = mix(hash, hashObject(*(*object.Strong)(p)))
		}
	}
	return hash
}

func (k *keyType) equalPlain(keyA, keyB unsafe.Pointer) bool {
	equal := true
	for i := 0; equal && i < len(k.plain); i++ {
		part := k.plain[i]
		switch a, b := unsafe.Add(keyA, part.offset), unsafe.Add(keyB, part.offset); part.kind {
		case memoryPart:
			equal = bytes.Equal(part.memory(a), part.memory(b))
		case stringPart:
			equal = *(*string)(a) == *(*string)(b)
		case floatPart:
			equal = part.float(a) == part.float(b)
		case handlePart:
			equal = equalObjects(*(*object.Strong)(a), *(*object.Strong)(b))
		}
	}
	return equal
}

func (part plainPart) memory(p unsafe.Pointer) []byte { return unsafe.Slice((*byte)(p), part.size) }

func (part plainPart) float(p unsafe.Pointer) float64 {
	if part.size == 4 {
		return float64(*(*float32)(p))
	}
	return *(*float64)(p)
}

// isStrongHandle reports whether t is a heapobject.Ref or a heapobject.Any.
func isStrongHandle(t reflect.Type) bool {
	return layout.IsHandle(t) && t.Field(1).Type == reflect.TypeFor[object.Strong]() && !isCollection(t)
}
