package property_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/property"
)

// The orders in this file are those of Swift 6.0.3.

// A diary collects events, and is the self of the properties under test.
type diary struct {
	t      *testing.T
	events []string
}

func (d *diary) note(words ...any) {
	d.events = append(d.events, strings.TrimSpace(fmt.Sprintln(words...)))
}

// want checks the events since the last call.
func (d *diary) want(events ...string) {
	d.t.Helper()
	if diff := cmp.Diff(events, d.events); diff != "" {
		d.t.Errorf("events (-want +got):\n%s", diff)
	}
	d.events = nil
}

func (d *diary) initial(n int) func() int {
	return func() int { d.note("initialiser", n); return n }
}

type item struct {
	name     string
	diary    *diary
	onDeinit func()
}

type itemRef = heapobject.Ref[item]

func (d *diary) item(name string) itemRef { return heapobject.New(item{name: name, diary: d}) }

func (i *item) Deinit() {
	if i.diary.note("deinit", i.name); i.onDeinit != nil {
		i.onDeinit()
	}
}

// nameOf consumes r.
func nameOf(r itemRef) string {
	defer r.Release()
	return r.Get().name
}

var errThrown = errors.New("thrown")

func TestStaticIsLazy(t *testing.T) {
	d := &diary{t: t}
	v := property.Static(func() itemRef { d.note("initialiser"); return d.item("default") })
	d.want()
	v.Storage().Set(func() itemRef { d.note("right-hand side"); return d.item("new") }())
	d.want("initialiser", "right-hand side", "deinit default")
	v.Set(v.Get())
	d.note(nameOf(v.Get()))
	v.Modify(func(r *itemRef) { r.Release() })
	d.want("new", "deinit new")

	property.Static(d.initial(1)).Set(2)
	d.want("initialiser 1")
}

func TestObservedStatic(t *testing.T) {
	d := &diary{t: t}
	type global = *property.Global[int]
	willSet := func(_ global, v int) { d.note("willSet", v) }
	simple := property.Observers[global, int]{WillSet: willSet, DidSet: func(g global) { d.note("didSet", g.Get()) }}
	property.ObservedStatic(d.initial(3), simple).Set(4)
	d.want("willSet 4", "initialiser 3", "didSet 4")

	full := property.ObservedStatic(d.initial(9), property.Observers[global, int]{
		WillSet:   willSet,
		DidSetOld: func(g global, old int) { d.note("didSet, was", old); g.Set(min(g.Get(), 10)) },
	})
	full.Set(11)
	d.note(full.Get())
	d.want("initialiser 9", "willSet 11", "didSet, was 9", "10")

	simple.WillSet = nil
	inPlace := property.ObservedStatic(d.initial(5), simple)
	inPlace.Modify(func(n *int) { *n++; d.note("body") })
	d.note(inPlace.TryModify(func(n *int) error { *n++; return errThrown }), inPlace.Get())
	d.want("initialiser 5", "body", "didSet 6", "thrown 7")
}

func TestDeinitSeesTheNewValue(t *testing.T) {
	d := &diary{t: t}
	old := d.item("old")
	var p property.Stored[itemRef]
	old.Get().onDeinit = func() { d.note("sees", nameOf(p.Get())) }
	p.Set(old.Move())
	p.Set(d.item("new"))
	heapobject.Destroy(&p)
	d.want("deinit old", "sees new", "deinit new")
}

func TestReleasesAroundObservers(t *testing.T) {
	type observers = property.Observers[*diary, itemRef]
	var p property.Observed[*diary, itemRef]
	willSet := func(d *diary, v itemRef) { d.note("willSet", v.Get().name) }
	didSet := func(d *diary) { d.note("didSet") }
	didSetOld := func(d *diary, old itemRef) { d.note("didSet", old.Get().name) }
	replace := func(d *diary) { p.Storage().Set(d.item("c")); d.note("replaced") }
	for name, c := range map[string]struct {
		observers   observers
		set, modify []string
	}{
		"none": {observers{}, []string{"deinit a"}, []string{"deinit a", "body"}},
		"didSet": {
			observers{DidSet: didSet},
			[]string{"deinit a", "didSet"}, []string{"deinit a", "body", "didSet"},
		},
		"willSet and didSet": {
			observers{WillSet: willSet, DidSet: didSet},
			[]string{"willSet b", "deinit a", "didSet"}, []string{"body", "willSet b", "deinit a", "didSet"},
		},
		"old value": {
			observers{WillSet: willSet, DidSetOld: didSetOld},
			[]string{"willSet b", "didSet a", "deinit a"}, []string{"body", "willSet b", "didSet a", "deinit a"},
		},
		"didSet replaces": {
			observers{DidSet: replace},
			[]string{"deinit a", "replaced", "deinit b"}, []string{"deinit a", "body", "deinit b", "replaced"},
		},
		"didSet with the old value replaces": {
			observers{DidSetOld: func(d *diary, _ itemRef) { replace(d) }},
			[]string{"replaced", "deinit a", "deinit b"}, []string{"body", "replaced", "deinit a", "deinit b"},
		},
		"willSet replaces": {
			observers{WillSet: func(d *diary, _ itemRef) { replace(d) }, DidSetOld: didSetOld},
			[]string{"replaced", "deinit c", "didSet a", "deinit a"}, []string{"body", "replaced", "deinit c", "didSet a", "deinit a"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := &diary{t: t}
			p = property.MakeObserved(d.item("a"), c.observers)
			p.Set(d, d.item("b"))
			d.want(c.set...)
			heapobject.Destroy(&p)

			d = &diary{t: t}
			p = property.MakeObserved(d.item("a"), c.observers)
			p.Modify(d, func(r *itemRef) { r.Assign(d.item("b")); d.note("body") })
			d.want(c.modify...)
			if heapobject.Destroy(&p); len(d.events) != 1 {
				t.Errorf("destroying the property gave %q, want one deinit", d.events)
			}
		})
	}
}

func TestObservedInout(t *testing.T) {
	d := &diary{t: t}
	var full, simple property.Observed[*diary, int]
	full = property.MakeObserved(0, property.Observers[*diary, int]{
		WillSet:   func(d *diary, v int) { d.note("willSet", full.Get(), v) },
		DidSetOld: func(d *diary, old int) { d.note("didSet", old, full.Get()) },
	})
	simple = property.MakeObserved(0, property.Observers[*diary, int]{DidSet: func(d *diary) { d.note("didSet", simple.Get()) }})
	throw := func(n *int) error { *n += 10; return errThrown }

	full.Modify(d, func(*int) {})
	d.want("willSet 0 0", "didSet 0 0")
	d.note(full.TryModify(d, throw))
	d.want("willSet 0 10", "didSet 0 10", "thrown")
	full.Modify(d, func(n *int) { *n++; d.note("during", full.Get()); full.Set(d, 7) })
	d.want("during 10", "willSet 10 7", "didSet 10 7", "willSet 7 11", "didSet 7 11")

	d.note(simple.TryModify(d, func(*int) error { return nil }))
	d.note(simple.TryModify(d, throw), simple.Get())
	testutil.WantPanic(t, func() { simple.Modify(d, func(*int) { simple.Get() }) }, exclusivity.ErrConflict)
	d.want("didSet 0", "<nil>", "thrown 10")
}

type dial struct {
	name     string
	diary    *diary
	value    property.Observed[*dial, int]
	follower heapobject.Ref[dial]
}

func (d *diary) dial(name string) heapobject.Ref[dial] {
	return heapobject.New(dial{name: name, diary: d,
		value: property.MakeObserved(0, property.Observers[*dial, int]{DidSetOld: (*dial).didSet})})
}

func (d *dial) didSet(old int) {
	d.diary.note(d.name, old, d.value.Get())
	if d.value.Get() > 10 {
		d.value.Storage().Set(10)
	}
	if d.value.Get() < 0 {
		d.value.Set(d, 0)
	}
	if !d.follower.IsNil() {
		d.follower.Get().value.Set(d.follower.Get(), d.value.Get())
	}
}

func TestReassignmentInDidSet(t *testing.T) {
	d := &diary{t: t}
	ref := d.dial("dial")
	defer ref.Release()
	dial := ref.Get()
	dial.value.Set(dial, 25)
	dial.value.Set(dial, -5)
	dial.follower = d.dial("follower")
	dial.value.Set(dial, 7)
	d.want("dial 0 25", "dial 10 -5", "dial -5 0", "dial 0 7", "follower 0 7")
}

func TestLazy(t *testing.T) {
	d := &diary{t: t}
	zero := func(d *diary) int { return d.initial(0)() }
	read, written, modified := property.MakeLazy(zero), property.MakeLazy(zero), property.MakeLazy(zero)
	d.note(read.Get(d), read.Get(d))
	d.want("initialiser 0", "0 0")
	written.Set(5)
	d.note(written.Get(d))
	d.want("5")
	modified.Modify(d, func(n *int) { *n += 2; d.note("during", modified.Get(d)); modified.Set(50) })
	d.note(modified.Get(d))
	d.want("initialiser 0", "during 0", "2")

	runs := 0
	var again property.Lazy[*diary, itemRef]
	again = property.MakeLazy(func(d *diary) itemRef {
		runs++
		name := fmt.Sprint("run", runs)
		if runs == 1 {
			d.note("inner", nameOf(again.Get(d)))
		}
		return d.item(name)
	})
	d.note("outer", nameOf(again.Get(d)))
	heapobject.Destroy(&again)
	d.want("inner run2", "deinit run2", "outer run1", "deinit run1")
}

func TestComputed(t *testing.T) {
	d := &diary{t: t}
	stored := 0
	number := property.MakeComputed(func() int { d.note("get", stored); return stored }, func(v int) { d.note("set", v); stored = v })
	number.Modify(func(n *int) { *n++; number.Set(100) })
	d.want("get 0", "set 100", "set 1")

	object := property.MakeComputed(func() itemRef { return d.item("got") }, func(v itemRef) { d.note("set", v.Get().name) })
	object.Modify(func(r *itemRef) { r.Assign(d.item("new")); d.note("body") })
	d.want("deinit got", "body", "set new", "deinit new")
}

type shelf struct {
	stored   property.Stored[itemRef]
	observed property.Observed[heapobject.Ref[shelf], itemRef]
	lazy     property.Lazy[*diary, [2]itemRef]
	unread   property.Lazy[*diary, [2]itemRef]
}

func TestDestroyedWithTheObject(t *testing.T) {
	d := &diary{t: t}
	pair := func(d *diary) [2]itemRef { return [2]itemRef{d.item("c"), d.item("d")} }
	s := heapobject.New(shelf{
		stored: property.MakeStored(d.item("a")),
		observed: property.MakeObserved(itemRef{}, property.Observers[heapobject.Ref[shelf], itemRef]{
			DidSet: func(self heapobject.Ref[shelf]) { d.note("didSet, unique:", self.IsUnique()) },
		}),
		lazy: property.MakeLazy(pair), unread: property.MakeLazy(pair),
	})
	s.Get().observed.Set(s, d.item("b"))
	s.Get().lazy.Modify(d, func(*[2]itemRef) {})
	d.want("didSet, unique: true")
	s.Release()
	d.want("deinit a", "deinit b", "deinit c", "deinit d")
}
