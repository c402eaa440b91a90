package object

import "github.com/swiftrt/swiftrt/refcount"

// Unowned is an untyped unowned reference. The zero value is nil.
type Unowned struct {
	h     *Header
	token uint64
}

// MakeUnowned returns an unowned reference to the object of s.
func MakeUnowned(s Strong) Unowned {
	if s.h != nil && !s.IsValid() {
		panic(s.staleFault())
	}
	u := Unowned(s.Anonymous())
	u.RetainN(1)
	return u
}

// check returns a fault if the memory that u kept has been given up.
func (u Unowned) check() error {
	if tag := u.h.loadTag(); tag^u.token >= generationOne && !isDeinited(tag, u.token) {
		return Strong(u).staleFault()
	}
	return nil
}

// RetainN adds n unowned counts.
func (u Unowned) RetainN(n int) {
	checkCount(n)
	if err := u.retain(n); err != nil {
		panic(err)
	}
}

func (u Unowned) retain(n int) error {
	if u.h == nil {
		return nil
	}
	if err := u.check(); err != nil {
		return err
	}
	if u.h.counts.Bits().Unowned() == 0 { // a traced object keeps its tag when it is freed
		return Strong(u).staleFault()
	}
	return u.h.countFault(u.h.counts.RetainUnowned(n), "unowned")
}

func (u Unowned) retainOwned() (Unowned, error) {
	if err := u.retain(1); err != nil {
		return Unowned{}, err
	}
	return u, nil
}

// ReleaseN gives up n unowned counts.
func (u Unowned) ReleaseN(n int) {
	if checkCount(n); u.h == nil {
		return
	}
	if err := u.check(); err != nil {
		panic(err)
	}
	// The last count is the strong references' until the flag is set, which is why
	// the flag is read second.
	if u.h.counts.Bits().Unowned() <= n && u.h.loadTag()&(flagDeinited|flagImmortal) == 0 {
		panic(u.h.countFault(refcount.ErrOverRelease, "unowned"))
	}
	u.h.releaseUnowned(n)
}

// Release empties u and gives up its count.
func (u *Unowned) Release() {
	old := *u
	*u = Unowned{}
	old.ReleaseN(1)
}

// Load returns a new owner's handle, or nil if u is nil. It panics if the object
// is not live.
func (u Unowned) Load() Strong {
	if u.h != nil && u.h.loadTag() == u.token && u.h.counts.TryRetainFast() {
		return Strong(u)
	}
	return u.loadSlow()
}

func (u Unowned) loadSlow() Strong {
	if u.Check(); u.h == nil {
		return Strong{}
	}
	s := u.h.TryRetain()
	if s.h == nil {
		panic(u.h.unownedFault())
	}
	return s
}

// Check panics if u refers to an object that is not live.
func (u Unowned) Check() {
	if u.h != nil && (!Strong(u).IsValid() || u.h.counts.Bits().IsDeiniting()) {
		panic(u.h.unownedFault())
	}
}

// Target returns the header of the object, or nil if u is nil or stale.
func (u Unowned) Target() *Header {
	if u.h == nil || u.check() != nil {
		return nil
	}
	return u.h
}
