package conformance_test

import (
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/property"
)

type shelf struct {
	plain        property.Stored[itemRef]
	simple, full property.Observed[*shelf, itemRef]
}

func assignmentReleasesOldValueLast() {
	willSet := func(_ *shelf, newValue itemRef) { say("willSet", newValue.Get().name) }
	s := global(heapobject.New(shelf{
		plain: property.MakeStored(newLoudItem("a")),
		simple: property.MakeObserved(newLoudItem("b"), property.Observers[*shelf, itemRef]{
			WillSet: willSet,
			DidSet:  func(*shelf) { say("didSet without oldValue") },
		}),
		full: property.MakeObserved(newLoudItem("c"), property.Observers[*shelf, itemRef]{
			WillSet:   willSet,
			DidSetOld: func(_ *shelf, oldValue itemRef) { say("didSet with oldValue", oldValue.Get().name) },
		}),
	})).Get()
	say("plain property")
	s.plain.Set(newLoudItem("x"))
	say("assigning the same object")
	same := s.plain.Get()
	s.plain.Modify(func(slot *itemRef) { slot.Assign(same.Retain()) })
	same.Release()
	say("observed properties")
	s.simple.Set(s, newLoudItem("y"))
	s.full.Set(s, newLoudItem("z"))
	say("done")
}

type dial struct {
	name     string
	follower heapobject.Ref[dial]
	value    property.Observed[*dial, int]
}

func newDial(name string) heapobject.Ref[dial] {
	return heapobject.New(dial{name: name, value: property.MakeObserved(0, property.Observers[*dial, int]{
		WillSet: func(d *dial, newValue int) { say(d.name, "willSet", d.value.Get(), "to", newValue) },
		DidSetOld: func(d *dial, oldValue int) {
			say(d.name, "didSet", oldValue, "to", d.value.Get())
			if d.value.Get() > 10 {
				d.value.Storage().Set(10)
			}
			if d.value.Get() < 0 {
				d.reset()
			}
			if !d.follower.IsNil() {
				follower := d.follower.Get()
				follower.value.Set(follower, d.value.Get())
			}
		},
	})})
}

func (d *dial) reset() { d.value.Set(d, 0) }

func didSetReassignment() {
	d := global(newDial("dial")).Get()
	d.value.Set(d, 25)
	say("clamped directly:", d.value.Get())
	d.value.Set(d, -5)
	say("reset through a method:", d.value.Get())
	d.follower.Assign(newDial("follower"))
	d.value.Set(d, 7)
	say("follower:", d.follower.Get().value.Get())
}

type score struct{ stored property.Stored[int] }

func (s *score) computed() property.Computed[int] {
	return property.MakeComputed(
		func() int { say("get", s.stored.Get()); return s.stored.Get() },
		func(newValue int) { say("set", newValue); s.stored.Set(newValue) })
}

func exclusivityComputedVersusStored() {
	s := global(heapobject.New(score{})).Get()
	s.computed().Modify(bump(func() { s.computed().Set(100) }))
	say("result", s.stored.Get())
	s.stored.Modify(bump(func() {
		say("writing the stored property")
		s.stored.Set(100)
	}))
	say("not reached")
}

type page struct {
	runs   int
	title  property.Lazy[*page, string]
	footer property.Lazy[*page, *string]
	depth  property.Lazy[*page, int]
}

func newPage() heapobject.Ref[page] {
	return heapobject.New(page{
		title:  property.MakeLazy(func(*page) string { say("computing title"); return "computed" }),
		footer: property.MakeLazy(func(*page) *string { say("computing footer"); return nil }),
		depth: property.MakeLazy(func(p *page) int {
			p.runs++
			run := p.runs
			say("computing depth, run", run)
			if run == 1 {
				say("inner read gives", p.depth.Get(p))
			}
			return run
		}),
	})
}

func lazyInstanceVar() {
	orNil := func(s *string) string {
		if s == nil {
			return "nil"
		}
		return *s
	}
	read, written, appended := global(newPage()).Get(), global(newPage()).Get(), global(newPage()).Get()
	say("created")
	say(read.title.Get(read))
	say(read.title.Get(read))
	written.title.Set("assigned")
	say(written.title.Get(written))
	appended.title.Modify(appended, func(title *string) { *title += " and appended" })
	say(appended.title.Get(appended))
	say(orNil(read.footer.Get(read)))
	say(orNil(read.footer.Get(read)))
	say("outer read gives", read.depth.Get(read))
	say("later read gives", read.depth.Get(read))
}

type (
	base struct {
		state property.Observed[*base, string]
	}
	derived struct {
		base
		own property.Observed[*derived, int]
	}
)

func (b *base) init() {
	b.state = property.MakeObserved("default", property.Observers[*base, string]{
		DidSet: func(b *base) { say("didSet", b.state.Get()) },
	})
	b.state.Storage().Set("Base.init")
	b.set("method called by Base.init")
	b.state.Storage().Set("Base.init again")
}

func (b *base) set(text string) { b.state.Set(b, text) }

func (b *base) Deinit(heapobject.Ref[base]) {
	b.state.Storage().Set("Base.deinit")
	b.set("method called by Base.deinit")
}

func (d *derived) init() {
	d.own = property.MakeObserved(0, property.Observers[*derived, int]{
		DidSet: func(d *derived) { say("didSet own", d.own.Get()) },
	})
	d.base.init()
	d.own.Storage().Set(1)
	d.state.Set(&d.base, "Derived.init")
}

func (d *derived) Deinit() {
	d.own.Storage().Set(2)
	d.state.Set(&d.base, "Derived.deinit")
}

func observersInInitAndDeinit() {
	object := global(heapobject.Upcast[base](mustInit(func(self heapobject.Ref[derived]) { self.Get().init() })))
	say("releasing Derived")
	object.Release()
	say("convenience init")
	object.Assign(mustInit(func(self heapobject.Ref[base]) {
		self.Get().init()
		self.Get().state.Storage().Set("convenience init")
	}))
}

type meter struct {
	full, simple property.Observed[*meter, int]
}

func observersOnInout() {
	addTwice := func(then func()) func(*int) {
		return func(value *int) {
			*value++
			*value++
			then()
		}
	}
	leaveAlone := func(*int) { say("leaving it alone") }
	addThenThrow := func(value *int) error {
		*value += 10
		say("throwing")
		return errFailure
	}
	m := global(heapobject.New(meter{
		full: property.MakeObserved(0, property.Observers[*meter, int]{
			WillSet:   func(m *meter, newValue int) { say("full willSet", m.full.Get(), "to", newValue) },
			DidSetOld: func(m *meter, oldValue int) { say("full didSet", oldValue, "to", m.full.Get()) },
		}),
		simple: property.MakeObserved(0, property.Observers[*meter, int]{
			DidSet: func(m *meter) { say("simple didSet", m.simple.Get()) },
		}),
	})).Get()
	m.full.Modify(m, leaveAlone)
	if m.full.TryModify(m, addThenThrow) != nil {
		say("caught, full is", m.full.Get())
	}
	m.full.Modify(m, addTwice(func() { say("during the call, full is", m.full.Get()) }))
	m.simple.Modify(m, leaveAlone)
	if m.simple.TryModify(m, addThenThrow) != nil {
		say("caught, simple is", m.simple.Get())
	}
	m.simple.Modify(m, addTwice(func() {
		say("reading simple during the call")
		say(m.simple.Get())
	}))
	say("not reached")
}

type rack struct{ part property.Stored[itemRef] }

func (r *rack) remove(part itemRef) {
	r.part.Set(itemRef{})
	say("removed", part.Get().name)
}

func fieldAsArgument() {
	r := global(heapobject.New(rack{property.MakeStored(newField("part"))})).Get()
	argument := r.part.Get()
	r.remove(argument)
	argument.Release()
}

type lazyNode struct {
	next property.Lazy[*lazyNode, heapobject.Ref[lazyNode]]
	part itemRef
}

func newLazyNode(name string) heapobject.Ref[lazyNode] {
	next := property.MakeLazy(func(*lazyNode) heapobject.Ref[lazyNode] { return newLazyNode("inner") })
	return heapobject.New(lazyNode{next, newField(name)})
}

func lazyOptionalLink() {
	node := global(newLazyNode("outer"))
	next := node.Get().next.Get(node.Get())
	next.Release()
	node.Release()
}
