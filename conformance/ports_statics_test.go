package conformance_test

import (
	"sync"
	"time"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/once"
	"github.com/swiftrt/swiftrt/property"
)

// Each port declares its statics in its own function, so that it can run again.

func staticInt(n int) *property.Global[int] { return property.Static(func() int { return n }) }

// bump returns the inout function of the Swift programs, with its trailing closure.
func bump(then func()) func(*int) {
	return func(value *int) {
		*value++
		then()
	}
}

// emptyAtExit releases what a static holds, once the output has been compared.
func emptyAtExit[T any](static *property.Global[T]) {
	process.atExit(func() { static.Modify(heapobject.Destroy) })
}

func accessModifyIsExclusive() {
	left, right := staticInt(0), staticInt(0)
	left.Modify(bump(func() {
		right.Modify(bump(func() { say("two different variables are open") }))
	}))
	left.Modify(bump(func() { say("left reopened, right is", right.Get()) }))
	say("left is", left.Get())
	left.Modify(bump(func() {
		say("reading left")
		say(left.Get())
	}))
	say("not reached")
}

func accessReadsOverlap() {
	count := staticInt(1)
	reading := func(body func()) func(*int) {
		return func(value *int) {
			say("read opens on", *value)
			body()
			say("read closes on", *value)
		}
	}
	count.Read(reading(func() {
		count.Read(reading(func() { say("innermost read", count.Get()) }))
	}))
	count.Set(2)
	say("write after the reads closed")
	count.Read(reading(func() {
		say("writing")
		count.Set(3)
	}))
	say("not reached")
}

func accessSetIsPerThread() {
	count := staticInt(0)
	peek := func(who string) {
		say(who, "reads")
		say(who, "got a valid count:", count.Get() >= 0)
	}
	count.Modify(bump(func() {
		var finished sync.WaitGroup
		finished.Go(func() { peek("other thread") })
		finished.Wait()
		peek("same thread")
	}))
	say("not reached")
}

func mainFileGlobalsAreEager() {
	makeInt := func(label string, value int) int {
		say("initialising", label)
		return value
	}
	say("start")
	early := property.MakeStored(makeInt("global early", 1))
	late := property.Static(func() int { return makeInt("static late", early.Get()+100) })
	_ = property.MakeStored(makeInt("global unused", 2))
	say("declarations passed")
	early.Set(7)
	say("late is", late.Get())
	early.Set(8)
	say("late is", late.Get())
}

func staticComputedAndObserved() {
	type self = *property.Global[int]
	type observers = property.Observers[self, int]
	initial := func(value int) func() int {
		return func() int {
			say("initialiser gives", value)
			return value
		}
	}
	level := property.ObservedStatic(initial(3), observers{
		WillSet: func(_ self, newValue int) { say("level willSet", newValue) },
		DidSet:  func(level self) { say("level didSet", level.Get()) },
	})
	limit := property.ObservedStatic(initial(9), observers{
		WillSet:   func(_ self, newValue int) { say("limit willSet", newValue) },
		DidSetOld: func(_ self, oldValue int) { say("limit didSet, was", oldValue) },
	})
	doubled := property.MakeComputed(
		func() int { say("doubled get"); return level.Get() * 2 },
		func(newValue int) { say("doubled set", newValue); level.Set(newValue / 2) })
	balance := property.ObservedStatic(func() int { return 1 }, observers{
		WillSet:   func(balance self, newValue int) { say("balance willSet", balance.Get(), "to", newValue) },
		DidSetOld: func(balance self, oldValue int) { say("balance didSet", oldValue, "to", balance.Get()) },
	})
	negated := property.MakeComputed(
		func() int { say("negated get"); return -balance.Get() },
		func(newValue int) { say("negated set", newValue); balance.Set(-newValue) })
	say("start")
	level.Set(4)
	limit.Set(10)
	doubled.Modify(func(n *int) { *n += 2 })
	negated.Modify(func(n *int) { *n -= 5 })
}

func staticLazyOnce() {
	setting := func(name string) func() itemRef { return func() itemRef { return newLoudItem(name) } }
	show := func(value *itemRef) { say("got", value.Get().name) }
	readFirst, writtenFirst := once.NewLazy(setting("read default")), property.Static(setting("written default"))
	_ = property.Static(setting("unused default"))
	process.atExit(func() { readFirst.Addr().Release() })
	emptyAtExit(writtenFirst)
	say("start")
	show(readFirst.Addr())
	show(readFirst.Addr())
	say("assigning")
	writtenFirst.Storage().Set(newLoudItem("replacement"))
	writtenFirst.Read(show)
	say("done; statics are not released at exit")
}

func staticOnceConcurrent() {
	type registry struct{ ready bool }
	shared := once.NewLazy(func() heapobject.Ref[registry] {
		return mustInit(func(self heapobject.Ref[registry]) {
			say("init begins")
			time.Sleep(100 * time.Millisecond)
			self.Get().ready = true
			say("init ends")
		})
	})
	process.atExit(func() { shared.Addr().Release() })
	var results sync.Mutex
	var group sync.WaitGroup
	identities, sawReady := map[heapobject.ID]bool{}, 0
	for range 8 {
		group.Go(func() {
			r := shared.Addr().Retain()
			defer r.Release()
			ready := r.Get().ready
			results.Lock()
			defer results.Unlock()
			identities[r.ID()] = true
			if ready {
				sawReady++
			}
		})
	}
	group.Wait()
	say("distinct objects:", len(identities))
	say("workers that saw it ready:", sawReady)
}

type logger struct{ prefix string }

func staticRecursiveInit() {
	var shared *once.Lazy[heapobject.Ref[logger]]
	log := func(text string) { say(shared.Addr().Get().prefix, text) }
	shared = once.NewLazy(func() heapobject.Ref[logger] {
		return mustInit(func(self heapobject.Ref[logger]) {
			self.Get().prefix = "log:"
			say("init begins")
			say("reading the static again")
			log("ready")
			say("init ends")
		})
	})
	say("start")
	log("not reached")
}
