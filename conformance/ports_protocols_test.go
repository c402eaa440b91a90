package conformance_test

import (
	"hash/maphash"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/property"
)

// A holder is adopted by a struct and by a class. Its mutating method is given the variable.
type holder interface {
	Label() string
	Refill(self *heapobject.AnyValue, name string)
}

type tray struct{ part itemRef }

func (t tray) Label() string { return "tray of " + t.part.Get().name }

func (tray) Refill(self *heapobject.AnyValue, name string) {
	t := heapobject.Copy(heapobject.MustCast[tray](*self))
	self.Release()
	t.part.Assign(newField(name))
	say("refilled")
	self.Assign(heapobject.ToAnyValue(t))
}

type bin struct{ part itemRef }

func newBin(name string) heapobject.Ref[bin] { return heapobject.New(bin{newField(name)}) }

func (b *bin) Label() string         { return "shelf of " + b.part.Get().name }
func (b *bin) Equal(other *bin) bool { return b.Label() == other.Label() }
func (b *bin) Hash(h *maphash.Hash)  { maphash.WriteComparable(h, b.Label()) }

func (b *bin) Refill(_ *heapobject.AnyValue, name string) {
	b.part.Assign(newField(name))
	say("refilled")
}

type (
	jamError struct{ part itemRef }
	binError struct{ object heapobject.Ref[bin] }
)

func (jamError) Error() string { return "jam" }
func (binError) Error() string { return "shelf" }

type errorLog[T any] struct {
	first optional[T]
	last  error `arc:"owned"`
}

func protocols() {
	things := global(cow.Of(heapobject.ToAnyValue(tray{newField("nuts")}), heapobject.ToAnyValue(1), heapobject.ToAnyValue(newBin("bolts"))))
	holders := global(cow.Array[heapobject.AnyValue]{})
	for thing := range things.Values() {
		if _, ok := heapobject.Cast[holder](thing); ok {
			holders.Append(thing.Retain())
		}
	}
	things.Release()
	copies := global(holders.Retain())
	refill := func(i int, name string) {
		holders.Modify(i, func(h *heapobject.AnyValue) { heapobject.MustCast[holder](*h).Refill(h, name) })
	}
	for i := range 2 {
		refill(i, "pins")
	}
	for i := range 2 {
		say(heapobject.MustCast[holder](holders.At(i)).Label(), "and", heapobject.MustCast[holder](copies.At(i)).Label())
	}
	copies.Release()
	refill(0, "tacks")
	holders.Release()

	counts := global(cow.Dictionary[heapobject.AnyValue, int]{})
	for _, v := range []any{1, "1", 1, newBin("keys"), newBin("keys")} {
		key := heapobject.ToAnyValue(v)
		counts.ModifyDefault(key, nil, func(n *int) { *n++ })
		key.Release()
	}
	ones, _ := counts.At(*global(heapobject.ToAnyValue(1)))
	say(counts.Len(), ones)
	counts.Release()

	run := func(jams bool) error {
		if jams {
			return jamError{newField("jam")}
		}
		return binError{newBin("thrown")}
	}
	log := global(heapobject.New(errorLog[error]{}))
	heapobject.Assign(&log.Get().first, optional[error]{run(true), true})
	heapobject.Assign(&log.Get().last, run(false))
	say(log.Get().first.value.(jamError).part.Get().name, "and", log.Get().last.(binError).object.Get().Label()) //nolint:errorlint // never wrapped
	log.Release()
	say("done")
}

type knobDial struct {
	level property.Observed[*knobDial, int]
	knob  property.Lazy[*knobDial, itemRef]
}

type safeDial struct{ knobDial }

type dialMethods interface {
	Level() property.Computed[int]
	Knob() property.Computed[itemRef]
}

func (d *knobDial) Level() property.Computed[int] { return d.level.Accessors(d) }

func (d *knobDial) Knob() property.Computed[itemRef] {
	return property.MakeComputed(func() itemRef { return d.knob.Get(d) }, func(v itemRef) { d.knob.Set(v.Retain()) })
}

func (d *safeDial) Level() property.Computed[int] {
	return property.Observe(d, d.knobDial.Level(), property.Observers[*safeDial, int]{DidSet: func(d *safeDial) {
		if say("safe", d.Level().Get()); d.Level().Get() > 9 {
			d.Level().Set(9)
		}
	}})
}

func (d *safeDial) Knob() property.Computed[itemRef] {
	return property.Observe(d, d.knobDial.Knob(), property.Observers[*safeDial, itemRef]{DidSet: func(d *safeDial) {
		knob := d.Knob().Get()
		say("knob", knob.Get().name)
		knob.Release()
	}})
}

func elements() {
	parts := global(cow.Dictionary[int, itemRef]{})
	report := func(part itemRef) { say(part.Get().name, "among", parts.Len()) }
	parts.Set(1, newField("one"))
	for key := 1; key <= 2; key++ {
		part, ok := parts.At(key)
		held := part.Retain()
		if !ok {
			held.Assign(newField("spare"))
		}
		report(held)
		held.Release()
	}
	was, _ := parts.At(1)
	old := global(heapobject.Copy(was))
	parts.Set(1, newField("uno"))
	say("replaced", old.Get().name)
	old.Release()
	parts.Release()

	replace := func(part *itemRef) {
		part.Assign(newField("new"))
		say("replaced")
	}
	row, short := global(cow.Of(newField("a"), newField("bb"))), global(cow.Array[itemRef]{})
	for part := range row.Values() {
		if len(part.Get().name) == 1 {
			short.Append(heapobject.Copy(part))
		}
	}
	row.Modify(1, replace)
	row.Release()
	say(short.Len())
	short.Release()

	dial := global(heapobject.Upcast[knobDial](mustInit(func(self heapobject.Ref[safeDial]) {
		d := self.Get()
		d.level = property.MakeObserved(0, property.Observers[*knobDial, int]{DidSet: func(d *knobDial) { say("dial", d.level.Get()) }})
		d.knob = property.MakeLazy(func(*knobDial) itemRef { return newField("default") })
		d.Level().Set(1)
	})))
	heapobject.Dynamic[dialMethods](*dial).Level().Set(11)
	heapobject.Dynamic[dialMethods](*dial).Knob().Modify(replace)
	dial.Release()
	say("done")
}
