package object

import (
	"unsafe"

	"github.com/swiftrt/swiftrt/refcount"
)

// Unowned is an untyped unowned reference, with the shape of a Strong. The zero value is nil.
type Unowned struct {
	h     unsafe.Pointer `arc:"unowned"`
	token uint64
}

// MakeUnowned returns an unowned reference to the object of s.
func MakeUnowned(s Strong) Unowned {
	s.CheckOptional()
	u := Unowned(s.Anonymous())
	u.RetainN(1)
	return u
}

// Target returns the header of the object, or nil if u is nil or the object is freed.
func (u Unowned) Target() *Header {
	if s := Strong(u); s.IsValid() || s.h != nil && s.isDeinited() && s.Header().counts.Bits().Unowned() > 0 {
		return s.Header()
	}
	return nil
}

// header is Target for a reference that is not nil, and panics if it is stale.
func (u Unowned) header() *Header {
	h := u.Target()
	if h == nil {
		panic(Strong(u).staleFault())
	}
	return h
}

// RetainN adds n unowned counts. It is swift_unownedRetain_n.
func (u Unowned) RetainN(n int) {
	if checkCount(n); u.h == nil {
		return
	}
	h := u.header()
	if err := h.counts.RetainUnowned(n); err != nil {
		panic(h.countFault(err, "unowned"))
	}
}

// ReleaseN gives up n unowned counts. It is swift_unownedRelease_n.
func (u Unowned) ReleaseN(n int) {
	if checkCount(n); u.h == nil {
		return
	}
	// The last count is the strong references' until the flag is set, which is why
	// the flag is read second.
	h := u.header()
	if h.counts.Bits().Unowned() <= n && h.loadTag()&(flagDeinited|flagImmortal) == 0 {
		panic(h.countFault(refcount.ErrOverRelease, "unowned"))
	}
	h.releaseUnowned(n)
}

// Release empties u and gives up its count. It is swift_unownedRelease.
func (u *Unowned) Release() {
	old := *u
	*u = Unowned{}
	old.ReleaseN(1)
}

// Load returns a new owner's handle, or nil if u is nil. It panics if the object
// is not live. It is swift_unownedRetainStrong.
func (u Unowned) Load() Strong {
	if h := (*Header)(u.h); h != nil && h.loadTag() == uint32(u.token) && h.word().TryRetain() {
		return Strong(u)
	}
	return u.loadSlow()
}

func (u Unowned) loadSlow() Strong {
	if u.Check(); u.h == nil {
		return Strong{}
	}
	s := Strong(u).Header().TryRetain()
	if s.h == nil {
		panic(Strong(u).Header().unownedFault())
	}
	return s
}

// Check panics if u refers to an object that is not live. It is swift_unownedCheck.
func (u Unowned) Check() {
	if s := Strong(u); s.h != nil && (!s.IsValid() || s.Header().counts.Bits().IsDeiniting()) {
		panic(s.Header().unownedFault())
	}
}
