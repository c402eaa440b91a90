package conformance_test

import (
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

type action = heapobject.Closure[func()]

// newAction returns a closure that owns captures, and lends them to body.
//
//arc:consumes captures
func newAction[C any](captures C, body func(*C)) action {
	return heapobject.NewClosure(captures, func(c *C) func() { return func() { body(c) } })
}

// call holds the closure while it runs, as Swift does with one from a variable.
func call(a action) {
	held := a.Retain()
	defer held.Release()
	held.Get().Call()
}

// nameOrNil is Swift's `w?.name ?? "nil"`.
func nameOrNil[T any](w weak.Ref[T], name func(*T) string) string {
	result := "nil"
	w.With(func(object *T) { result = name(object) })
	return result
}

// isAlive is Swift's "w != nil".
func isAlive[T any](w weak.Ref[T]) bool { return w.With(func(*T) {}) }

type token struct{ number int }

func (t *token) Deinit() { say("deinit token", t.number) }

func capturedVarSharedBox() {
	type tokenRef = heapobject.Ref[token]
	type box = heapobject.Ref[heapobject.Box[tokenRef]]
	var advance, show, snapshot action
	setUp := func(start int) {
		variable := heapobject.AllocBox(heapobject.New(token{start}))
		defer variable.Release()
		advance.Assign(newAction(variable.Retain(), func(b *box) {
			current := heapobject.ProjectBox(*b)
			current.Assign(heapobject.New(token{current.Get().number + 1}))
		}))
		show.Assign(newAction(variable.Retain(), func(b *box) {
			say("shared box holds", heapobject.ProjectBox(*b).Get().number)
		}))
		snapshot.Assign(newAction(heapobject.ProjectBox(variable).Retain(), func(t *tokenRef) {
			say("snapshot holds", t.Get().number)
		}))
	}
	setUp(1)
	call(advance)
	call(advance)
	call(show)
	call(snapshot)
	earlierShow := show.Retain()
	say("second call")
	setUp(10)
	call(earlierShow)
	call(show)
	earlierShow.Release()
	snapshot.Release()
	advance.Release()
	say("one closure left")
	show.Release()
	say("done")
}

type button struct {
	name   string
	action action
}

func (b *button) Deinit() { say("deinit", b.name) }

func bindStrong(self heapobject.Ref[button]) {
	self.Get().action.Assign(newAction(self.Retain(), func(self *heapobject.Ref[button]) {
		say("pressed", self.Get().name)
	}))
}

func bindWeak(self heapobject.Ref[button]) {
	self.Get().action.Assign(newAction(weak.Make(self), func(self *weak.Ref[button]) {
		say("pressed", nameOrNil(*self, func(b *button) string { return b.name }))
	}))
}

func bindUnowned(self heapobject.Ref[button]) {
	self.Get().action.Assign(newAction(weak.MakeUnowned(self), func(self *weak.Unowned[button]) {
		self.With(func(b *button) { say("pressed", b.name) })
	}))
}

func closureCycleAndFixes() {
	current, watcher := global(heapobject.Ref[button]{}), global(weak.Ref[button]{})
	pressAndDrop := func() {
		watcher.Store(*current)
		call(current.Get().action)
		current.Release()
		say("still alive:", isAlive(*watcher))
	}
	current.Assign(heapobject.New(button{name: "strong"}))
	bindStrong(*current)
	pressAndDrop()
	watcher.With(func(b *button) { b.action.Release() })
	say("still alive after clearing the closure:", isAlive(*watcher))
	current.Assign(heapobject.New(button{name: "weak"}))
	bindWeak(*current)
	pressAndDrop()
	current.Assign(heapobject.New(button{name: "unowned"}))
	bindUnowned(*current)
	pressAndDrop()
}

func weakCaptureHasOwnBox() {
	first, second := newItem("first"), newItem("second")
	name := func(i *item) string { return i.name }
	makeClosures := func() (listed, shared action) {
		current := heapobject.AllocBox(weak.Make(first))
		defer current.Release()
		listed = newAction(heapobject.ProjectBox(current).Retain(), func(current *weak.Ref[item]) {
			say("capture list sees", nameOrNil(*current, name))
		})
		shared = newAction(current.Retain(), func(current *heapobject.Ref[heapobject.Box[weak.Ref[item]]]) {
			say("captured variable sees", nameOrNil(*heapobject.ProjectBox(*current), name))
		})
		heapobject.ProjectBox(current).Store(second)
		return listed, shared
	}
	a, b := makeClosures()
	listed, shared := global(a), global(b)
	call(*listed)
	call(*shared)
	first.Release()
	call(*listed)
	call(*shared)
	second.Release()
	call(*shared)
}

type window struct {
	name          string
	report        action
	watcher, late *weak.Ref[window] // globals
}

func windowName(w *window) string { return w.name }

func (w *window) Deinit(self heapobject.Ref[window]) {
	say("deinit", w.name)
	say("earlier weak reference sees", nameOrNil(*w.watcher, windowName))
	call(w.report)
	w.late.Store(self)
	say("new weak reference sees", nameOrNil(*w.late, windowName))
}

func weakIsNilDuringDeinit() {
	watcher, late := global(weak.Ref[window]{}), global(weak.Ref[window]{})
	main := mustInit(func(self heapobject.Ref[window]) {
		*self.Get() = window{name: "main", watcher: watcher, late: late}
		self.Get().report.Assign(newAction(weak.Make(self), func(self *weak.Ref[window]) {
			say("closure sees", nameOrNil(*self, windowName))
		}))
	})
	watcher.Store(main)
	say("earlier weak reference sees", nameOrNil(*watcher, windowName))
	call(main.Get().report)
	main.Release()
	say("done")
}

type order struct {
	owner *heapobject.Ref[order] // a global
}

func (o *order) charge() {
	say("charge begins")
	o.owner.Release()
	say("charge ends")
}

func (*order) ship()   { say("ship") }
func (*order) Deinit() { say("deinit Order") }

// newJob makes an order that a global owns, and a closure that captures it weakly.
func newJob(body func(*weak.Ref[order])) *action {
	owner := global(heapobject.Ref[order]{})
	owner.Assign(heapobject.New(order{owner}))
	return global(newAction(weak.Make(*owner), body))
}

func weakStrongDance() {
	job := newJob(func(captured *weak.Ref[order]) {
		if order, ok := captured.Load(); ok {
			defer order.Release()
			order.Get().charge()
			say("between the calls")
			order.Get().ship()
		} else {
			say("order is gone")
		}
	})
	call(*job)
	say("second run")
	call(*job)
}

func weakStrongForOneCall() {
	job := newJob(func(captured *weak.Ref[order]) {
		captured.With((*order).charge)
		say("between the calls")
		captured.Borrow(func(held heapobject.Ref[order]) { held.Get().ship() })
		say("job ends")
	})
	call(*job)
	say("done")
}

func captureOrder() {
	type captures struct{ b, a itemRef } // as the body first uses them
	a := global(newAction(captures{a: newField("a"), b: newField("b")}, func(c *captures) {
		say(c.b.Get().name, c.a.Get().name)
	}))
	a.Release()
}
