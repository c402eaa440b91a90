package stress

import (
	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/property"
)

// A subject is a property of any kind, beside its model.
type subject struct {
	get     func() ref
	set     func(ref)
	modify  func(func(*ref))
	storage *property.Stored[ref] // if it can be reached
	release func()

	value    *life
	inPlace  bool // Modify lends the storage, rather than a copy
	vetoable bool // a callback comes before each store, and changes the model
}

// A holder is an object with a property of each instance kind.
type holder struct {
	stored   property.Stored[ref]
	observed property.Observed[*subject, ref]
	lazy     property.Lazy[*subject, ref]
}

// observers returns some observers of s, each of which may fail.
func observers[S any](w *worker, s *subject) (o property.Observers[S, ref]) {
	if w.oneIn(2) {
		o.WillSet = func(_ S, v ref) { w.mayFail(); hold(&s.value, lifeOf(v)) }
	}
	if w.oneIn(2) {
		o.DidSet = func(S) { s.verify(); w.mayFail() }
	}
	if w.oneIn(2) {
		o.DidSetOld = func(_ S, old ref) { lifeOf(old); s.verify(); w.mayFail() }
	}
	s.vetoable, s.inPlace = o.WillSet != nil, o.WillSet == nil && o.DidSetOld == nil
	return o
}

func (s *subject) verify() {
	v := s.get()
	defer v.Release()
	wantEqual(lifeOf(v), s.value, "value of a property")
}

// newSubject returns a property whose first value is r, which must outlive it.
func (w *worker) newSubject(r ref) *subject {
	object := heapobject.New(holder{})
	h, s := object.Get(), &subject{release: object.Release}
	hold(&s.value, lifeOf(r))
	try := func(f func(*ref)) func(*ref) error {
		return func(p *ref) error { f(p); return errRefused }
	}
	switch throws := w.oneIn(2); w.IntN(6) {
	case 0:
		h.stored = property.MakeStored(r.Retain())
		s.get, s.set, s.modify, s.storage, s.inPlace = h.stored.Get, h.stored.Set, h.stored.Modify, &h.stored, true
	case 1:
		h.observed = property.MakeObserved(r.Retain(), observers[*subject](w, s))
		s.get, s.storage = h.observed.Get, h.observed.Storage()
		s.set = func(v ref) { h.observed.Set(s, v) }
		s.modify = func(f func(*ref)) { h.observed.Modify(s, f) }
		if throws {
			s.modify = func(f func(*ref)) { wantIs(h.observed.TryModify(s, try(f)), errRefused) }
		}
	case 2:
		failed := false // at most once, so that the next read can succeed
		h.lazy = property.MakeLazy(func(*subject) ref {
			if !failed {
				failed = true
				w.mayFail()
			}
			return r.Retain()
		})
		s.get, s.set = func() ref { return h.lazy.Get(s) }, h.lazy.Set
		s.modify = func(f func(*ref)) { h.lazy.Modify(s, f) }
	case 3:
		h.stored = property.MakeStored(r.Retain())
		c := property.MakeComputed(h.stored.Get, func(v ref) {
			w.mayFail()
			hold(&s.value, lifeOf(v))
			h.stored.Set(v.Retain())
		})
		s.get, s.set, s.modify, s.vetoable = c.Get, c.Set, c.Modify, true
	case 4:
		g := property.Static(r.Retain)
		s.get, s.set, s.modify, s.inPlace = g.Get, g.Set, g.Modify, true
		s.release = func() {
			object.Release()
			g.Read(func(p *ref) { lifeOf(*p) })
			g.Storage().Set(ref{})
		}
	case 5:
		g := property.ObservedStatic(r.Retain, observers[*property.Global[ref]](w, s))
		s.get, s.set, s.modify = g.Get, g.Set, g.Modify
		if throws {
			s.modify = func(f func(*ref)) { wantIs(g.TryModify(try(f)), errRefused) }
		}
		s.release = func() { object.Release(); g.Storage().Set(ref{}) }
	}
	return s
}

// property puts one through a few operations. However they end, its value must be
// the model's. It is the only owner of the later values, so their deinits run inside it.
func (w *worker) property(r ref) {
	s := w.newSubject(r)
	defer s.release()
	defer hold(&s.value, nil)
	defer s.verify()
	for range 3 {
		switch w.IntN(3) {
		case 0:
			v := w.newLeaf()
			if !s.vetoable {
				hold(&s.value, lifeOf(v))
			}
			s.set(v.Move()) //arc:ignore set consumes it
		case 1:
			s.modify(func(p *ref) { w.change(s, p) })
		case 2:
			if s.storage != nil {
				s.storage.Read(func(p *ref) {
					s.verify()
					wantTrap(exclusivity.ErrConflict, func() { s.storage.Set(r.Retain()) })
					w.mayFail()
				})
			}
		}
	}
}

// change is the body of a Modify.
func (w *worker) change(s *subject, p *ref) {
	wantEqual(lifeOf(*p), s.value, "value lent to Modify")
	v := w.newLeaf()
	l := lifeOf(v)
	if s.inPlace {
		wantTrap(exclusivity.ErrConflict, s.verify)
		hold(&s.value, l)
	}
	p.Assign(v)
	if w.mayFail(); !s.vetoable {
		hold(&s.value, l)
	}
}
