package conformance_test

import (
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/property"
	"github.com/swiftrt/swiftrt/weak"
)

type (
	sizedBase struct {
		storage property.Observed[*sizedBase, int]
	}
	sizedSub struct{ sizedBase }
	sized    interface{ size() property.Computed[int] }
)

func (b *sizedBase) size() property.Computed[int] { return b.storage.Accessors(b) }

func (s *sizedSub) size() property.Computed[int] {
	return property.Observe(s, s.sizedBase.size(), property.Observers[*sizedSub, int]{
		WillSet: func(*sizedSub, int) { say("Sub willSet") },
		DidSet:  func(*sizedSub) { say("Sub didSet") },
	})
}

func observedOverride() {
	object := global(heapobject.Upcast[sizedBase](heapobject.New(sizedSub{sizedBase{
		property.MakeObserved(0, property.Observers[*sizedBase, int]{
			WillSet: func(*sizedBase, int) { say("Base willSet") },
			DidSet:  func(*sizedBase) { say("Base didSet") },
		}),
	}})))
	heapobject.Dynamic[sized](*object).size().Set(1)
}

// itemName is Swift's `item?.name ?? "nil"`.
func itemName(r itemRef) string {
	if r.IsNil() {
		return "nil"
	}
	return r.Get().name
}

type view struct {
	storage weak.Ref[item]
	owner   *itemRef // a global
}

func (v *view) delegate() property.Computed[itemRef] {
	return property.Observe(v, property.Weak(&v.storage), property.Observers[*view, itemRef]{
		WillSet:   func(v *view, _ itemRef) { v.owner.Release(); say("willSet") },
		DidSetOld: func(_ *view, oldValue itemRef) { say("didSet, was", itemName(oldValue)) },
	})
}

func weakOldValue() {
	owner := global(newField("first"))
	v := global(heapobject.New(view{weak.Make(*owner), owner}))
	v.Get().delegate().Set(itemRef{})
}

type (
	overriddenBase struct {
		watchedStorage property.Observed[*overriddenBase, itemRef]
		plainStorage   property.Stored[itemRef]
		countStorage   property.Observed[*overriddenBase, int]
	}
	overridingSub struct {
		overriddenBase
		friendStorage weak.Ref[item]
	}
	overriddenProperties interface {
		watched() property.Computed[itemRef]
		plain() property.Computed[itemRef]
		count() property.Computed[int]
	}
)

func (b *overriddenBase) watched() property.Computed[itemRef] { return b.watchedStorage.Accessors(b) }
func (b *overriddenBase) plain() property.Computed[itemRef]   { return b.plainStorage.Accessors() }
func (b *overriddenBase) count() property.Computed[int]       { return b.countStorage.Accessors(b) }

func (s *overridingSub) watched() property.Computed[itemRef] {
	return property.Observe(s, s.overriddenBase.watched(), property.Observers[*overridingSub, itemRef]{
		DidSetOld: func(_ *overridingSub, oldValue itemRef) { say("Sub didSet, was", oldValue.Get().name) },
	})
}

func (s *overridingSub) plain() property.Computed[itemRef] {
	return property.Observe(s, s.overriddenBase.plain(), property.Observers[*overridingSub, itemRef]{
		DidSet: func(*overridingSub) { say("Sub didSet") },
	})
}

func (s *overridingSub) count() property.Computed[int] {
	return property.Observe(s, s.overriddenBase.count(), property.Observers[*overridingSub, int]{
		DidSet: func(s *overridingSub) { say("Sub count", s.count().Get()) },
	})
}

func (s *overridingSub) friend() property.Computed[itemRef] {
	return property.Observe(s, property.Weak(&s.friendStorage), property.Observers[*overridingSub, itemRef]{
		DidSet: func(s *overridingSub) {
			say("friend is", nameOrNil(s.friendStorage, func(i *item) string { return i.name }))
		},
	})
}

func overrides() {
	sub := global(heapobject.New(overridingSub{overriddenBase: overriddenBase{
		watchedStorage: property.MakeObserved(newField("watched"), property.Observers[*overriddenBase, itemRef]{
			WillSet: func(*overriddenBase, itemRef) { say("Base willSet") },
			DidSet:  func(*overriddenBase) { say("Base didSet") },
		}),
		plainStorage: property.MakeStored(newField("plain")),
		countStorage: property.MakeObserved(0, property.Observers[*overriddenBase, int]{
			DidSet: func(b *overriddenBase) { say("Base count", b.countStorage.Get()) },
		}),
	}}))
	object := heapobject.Dynamic[overriddenProperties](*global(heapobject.Upcast[overriddenBase](sub.Retain())))
	object.watched().Set(newField("a"))
	object.plain().Set(newField("b"))
	sub.Get().friend().Set(newField("passing"))
	object.count().Modify(bump(func() { say("in place") }))
	_ = object.count().TryModify(func(value *int) error { *value++; return errFailure })
	object.count().Modify(bump(func() { say(object.count().Get()) }))
}

type (
	figure struct{ part itemRef }
	disc   struct {
		figure
		kept *heapobject.Ref[disc] // a global
	}
	figureMethods interface {
		kind() string // a class func
		keep(self heapobject.Ref[figure])
	}
)

func (*figure) kind() string                { return "shape" }
func (*figure) keep(heapobject.Ref[figure]) { say("a shape is not kept") }

func (*disc) kind() string                       { return "circle" }
func (d *disc) keep(self heapobject.Ref[figure]) { d.kept.Assign(heapobject.MustAs[disc](self)) }

func describeFigure(self heapobject.Ref[figure]) {
	say("a", heapobject.Dynamic[figureMethods](self).kind())
}

func methods() {
	kept := global(heapobject.Ref[disc]{})
	var metatype figureMethods = new(disc)
	say(metatype.kind())
	shape := global(heapobject.Upcast[figure](heapobject.New(disc{figure{newField("shape")}, kept})))
	heapobject.Dynamic[figureMethods](*shape).keep(*shape)
	bound := global(heapobject.NewClosure(shape.Retain(), func(self *heapobject.Ref[figure]) func() {
		return func() { describeFigure(*self) }
	}))
	shape.Release()
	kept.Release()
	call(*bound)
	bound.Release()
	say("done")
}

type (
	FailingRoot   struct{ a, b itemRef }
	FailingMiddle struct {
		FailingRoot
		c itemRef
	}
	FailingLeaf struct {
		FailingMiddle
		d itemRef
	}
)

func initFailingRoot(self heapobject.Ref[FailingRoot], failIn string) error {
	if self.Get().a = newField("Root.a"); failIn == "Root" {
		return errFailure
	}
	self.Get().b = newField("Root.b")
	heapobject.Initialized(self)
	return nil
}

func initFailingMiddle(self heapobject.Ref[FailingMiddle], failIn string) error {
	self.Get().c = newField("Middle.c")
	return initFailingRoot(heapobject.Super[FailingRoot](self), failIn)
}

func failedInitThreeLevels() {
	leaf, _ := heapobject.Init(func(self heapobject.Ref[FailingLeaf]) error {
		self.Get().d = newField("Leaf.d")
		return initFailingMiddle(heapobject.Super[FailingMiddle](self), "Root")
	})
	leaf.Release()
}
