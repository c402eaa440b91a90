package property

// Observe returns inherited with observers around it, to which it hands self. That is
// Swift's override of a property with willSet or didSet, where each class of the hierarchy
// has a method that returns the property:
//
//	func (b *Base) Size() property.Computed[int] { return b.size.Accessors() }
//	func (s *Sub) Size() property.Computed[int]  { return property.Observe(s, s.Base.Size(), observers) }
//
// Around [Weak], it is an observed weak property. self is borrowed for as long as the
// result is used.
func Observe[S, T any](self S, inherited Computed[T], observers Observers[S, T]) Computed[T] {
	c := Computed[T]{get: inherited.get}
	if inherited.set != nil {
		c.set = func(v T) { observers.set(self, nil, &inherited, copyOf(v)) }
	}
	if observers.modifiesInPlace() {
		c.modify = func(f func(*T) bool) {
			ok := false
			inherited.Modify(func(p *T) { ok = f(p) }) // as in Swift, the superclass does not see a throw
			observers.didModify(self, ok)
		}
	}
	return c
}

// Weak returns the accessors of a weak variable, a *weak.Ref or a *weak.Any, which is
// borrowed. As in Swift they deal in strong references, so under [Observe] the old and
// the new object are held until the observers have run.
func Weak[H any](variable interface {
	Load() (H, bool)
	Store(H)
}) Computed[H] {
	return MakeComputed(func() H {
		strong, _ := variable.Load()
		return strong
	}, variable.Store)
}

// Accessors returns the property in the form that a subclass can override: see [Observe].
// It borrows s. Its Modify works in place.
func (s *Stored[T]) Accessors() Computed[T] {
	return Computed[T]{s.Get, func(v T) { s.Set(copyOf(v)) }, func(f func(*T) bool) { s.Modify(func(p *T) { f(p) }) }}
}

// Accessors is [Stored.Accessors]. It borrows self too.
func (o *Observed[S, T]) Accessors(self S) Computed[T] {
	return Computed[T]{o.Get, func(v T) { o.Set(self, copyOf(v)) }, func(f func(*T) bool) {
		o.observers.tryModify(self, &o.storage, f)
		o.storage.recheck()
	}}
}
