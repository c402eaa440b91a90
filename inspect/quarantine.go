package inspect

import (
	"hash/maphash"
	"reflect"
	"strings"

	"github.com/swiftrt/swiftrt/internal/layout"
	"github.com/swiftrt/swiftrt/internal/object"
)

// A check keeps the memory that was freed last, filled with poison, and sees
// whether it has changed when its turn comes to leave.
const (
	quarantineCount = 1 << 14
	quarantineBytes = 32 << 20
	poison          = 0xDD
)

var seed = maphash.MakeSeed()

// quarantine takes in a record whose memory is freed, and returns those that it pushes out.
func (s *scope) quarantine(r *record) (evicted []*record) {
	s.live.Remove(r.live)
	r.live, r.owners, r.looseAt = nil, nil, nil
	switch {
	case r.header == nil:
		fill(r.memory)
	case r.header.Class().Recycled && r.header.Class().Zero != nil:
		r.header.Class().Zero(r.header.Payload())
		poisonNumbers(r.memory, r.header.Class().Type)
	default:
		r.memory = nil // ordinary Go memory, which a goroutine or a timer may still use
	}
	r.sum = maphash.Bytes(seed, r.memory)
	evicted = s.evict(quarantineCount-1, quarantineBytes-r.size())
	s.freed, s.freedSize = append(s.freed, r), s.freedSize+r.size()
	return evicted
}

func (r *record) size() int {
	if r.header != nil {
		return int(object.HeaderSize + r.header.Class().Type.Size())
	}
	return len(r.memory)
}

// evict checks and removes the oldest records, until the rest are within the limits.
func (s *scope) evict(count, size int) (evicted []*record) {
	for len(s.freed) > 0 && (len(s.freed) > count || s.freedSize > size) {
		r := s.freed[0]
		s.freed[0], s.freed, s.freedSize = nil, s.freed[1:], s.freedSize-r.size()
		if maphash.Bytes(seed, r.memory) != r.sum {
			s.written.add(groupKey{what: r.what(), made: r.made}, func() string { return r.history(0)[1:] + "\n" })
		}
		r.scope = nil
		tracker.forget(r)
		evicted = append(evicted, r)
	}
	return evicted
}

func fill(memory []byte) {
	for i := range memory {
		memory[i] = poison
	}
}

// poisonNumbers poisons the numbers in a value of type t, so that a write of zero
// shows too. It leaves pointers, which the collector follows, booleans, and locks,
// on which a late caller would hang.
func poisonNumbers(memory []byte, t reflect.Type) {
	switch kind := t.Kind(); {
	case strings.HasSuffix(t.PkgPath(), "sync") || strings.HasSuffix(t.PkgPath(), "internal/object"):
	case kind == reflect.Struct:
		for f := range t.Fields() {
			poisonNumbers(memory[f.Offset:], f.Type)
		}
	case kind == reflect.Array && t.Elem().Kind() <= reflect.Array && t.Elem().Kind() != reflect.Bool && !layout.HasPointers(t),
		kind >= reflect.Int && kind <= reflect.Complex128:
		fill(memory[:t.Size()])
	}
}
