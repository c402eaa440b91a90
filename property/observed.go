package property

import "github.com/swiftrt/swiftrt/exclusivity"

// Observers are the willSet and didSet of a property of type T. Any may be nil, and
// all their arguments are borrowed. No access is open while they run. The zero
// value observes nothing, and Observers may be copied.
//
// Swift treats a didSet that mentions oldValue differently from one that does not,
// so there are two fields for it. If both are set, both run, in this order.
type Observers[S, T any] struct {
	// WillSet runs before the new value is stored.
	WillSet func(self S, newValue T)
	// DidSet runs after the new value is stored and the old one is released.
	DidSet func(self S)
	// DidSetOld runs after the new value is stored. The old one is read before
	// WillSet, and released afterwards.
	DidSetOld func(self S, oldValue T)
}

// set is the setter that Swift writes for an observed property. The value is in storage,
// or behind inherited if that is nil.
//
//arc:consumes v
func (o *Observers[S, T]) set(self S, storage *Stored[T], inherited *Computed[T], v T) {
	var old T
	counted := admit(&v)
	if counted {
		defer drop(&v) // the new value outlives the observers, even if they replace it
		defer drop(&old)
	}
	switch {
	case o.DidSetOld == nil:
	case storage == nil:
		old = inherited.Get()
	case counted:
		old = storage.Get()
	default:
		exclusivity.Check(storage, exclusivity.Read)
		old = storage.value
	}
	if o.WillSet != nil {
		o.WillSet(self, v)
	}
	switch {
	case storage == nil:
		inherited.set(v)
	case counted:
		storage.Set(copyOf(v))
	default:
		storage.swap(v)
	}
	if o.DidSet != nil {
		o.DidSet(self)
	}
	if o.DidSetOld != nil {
		o.DidSetOld(self, old)
	}
}

// modifiesInPlace reports whether no observer needs the old and the new value at once.
func (o *Observers[S, T]) modifiesInPlace() bool { return o.WillSet == nil && o.DidSetOld == nil }

// didModify follows a change in place, whose function has thrown unless ok.
func (o *Observers[S, T]) didModify(self S, ok bool) {
	if ok && o.DidSet != nil {
		o.DidSet(self)
	}
}

// modify is inout on an observed property. f sets *ok to false where Swift's would throw.
func (o *Observers[S, T]) modify(self S, storage *Stored[T], f func(*T), ok *bool) {
	if o.modifiesInPlace() {
		storage.lend(f)
		o.didModify(self, *ok)
	} else {
		writeBack(storage.Get(), f, func(v T) { o.set(self, storage, nil, v) })
	}
}

// tryModify is modify for a function that returns false where Swift's would throw.
func (o *Observers[S, T]) tryModify(self S, storage *Stored[T], f func(*T) bool) {
	var ok bool
	o.modify(self, storage, func(p *T) { ok = f(p) }, &ok)
}

// An Observed is a [Stored] with observers, to which it hands a self of type S. The
// zero value holds the zero T and has no observers. It may be copied as a Stored may.
type Observed[S, T any] struct {
	storage   Stored[T] `arc:"property"`
	observers Observers[S, T]
}

// MakeObserved returns a property whose first value is v, which it consumes and
// which fires no observer. Observers that capture nothing, such as method
// expressions, cost no allocation.
//
//arc:consumes v
func MakeObserved[S, T any](v T, observers Observers[S, T]) Observed[S, T] {
	return Observed[S, T]{MakeStored(v), observers}
}

// Storage returns the property without its observers. It is what Swift assigns to
// in the declaring class's inits and deinit, and in the property's own observers.
func (o *Observed[S, T]) Storage() *Stored[T] { return &o.storage }

// Get is [Stored.Get]: the result is owned.
func (o *Observed[S, T]) Get() T { return o.storage.Get() }

// Set consumes v and stores it, between the observers. self is borrowed.
//
//arc:consumes v
func (o *Observed[S, T]) Set(self S, v T) { o.observers.set(self, &o.storage, nil, v) }

// Modify lends f the value, and fires the observers once, whether or not f changes
// it. self is borrowed.
//
// With a WillSet or a DidSetOld, f gets a copy, which is then Set, and no access is
// open meanwhile. Otherwise it works in place, as in [Stored.Modify]. If f panics,
// no observer fires, and a copy is dropped.
func (o *Observed[S, T]) Modify(self S, f func(*T)) {
	o.observers.modify(self, &o.storage, f, new(true))
	o.storage.recheck()
}

// TryModify is Modify for a function that throws, and returns f's error. As in
// Swift, an error undoes nothing and a copy is still Set, but after a change in
// place it skips DidSet. A property with no observers does not depend on whether f throws.
func (o *Observed[S, T]) TryModify(self S, f func(*T) error) (err error) {
	o.observers.tryModify(self, &o.storage, func(p *T) bool { err = f(p); return err == nil })
	o.storage.recheck()
	return err
}
