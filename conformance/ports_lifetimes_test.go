package conformance_test

import (
	"fmt"
	"runtime/debug"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

func arrayElementReleaseOrder() {
	var items cow.Array[itemRef]
	for _, name := range []string{"a", "b", "c", "d"} {
		items.Append(newItem(name))
	}
	copied := items.Retain()
	copied.Set(1, newItem("x"))
	say("after writing to the copy, same first element:", items.At(0).Equal(copied.At(0)))
	say("dropping the original")
	items.Release()
	say("removing the last element")
	last := copied.Remove(copied.Len() - 1)
	last.Release()
	say("dropping the copy")
	copied.Release()
	say("done")
}

type storage struct{ number int }

func (s *storage) Deinit() { say("deinit storage holding", s.number) }

type counter struct{ storage heapobject.Ref[storage] }

func (c *counter) increment() {
	if c.storage.IsUnique() {
		say("in place")
	} else {
		say("copying")
		c.storage.Assign(heapobject.New(storage{c.storage.Get().number}))
	}
	c.storage.Get().number++
}

func copyOnWriteIgnoresWeakAndUnowned() {
	original := global(counter{heapobject.New(storage{0})})
	original.increment()
	weakView, unownedView := global(weak.Make(original.storage)), global(weak.MakeUnowned(original.storage))
	weakNumber := func() int {
		s, _ := weakView.Load()
		defer s.Release()
		return s.Get().number
	}
	original.increment()
	unownedView.With(func(s *storage) { say("weak sees", weakNumber(), "and unowned sees", s.number) })
	copied := global(heapobject.Copy(*original))
	original.increment()
	original.increment()
	say("original", original.storage.Get().number, "copy", copied.storage.Get().number, "weak", weakNumber())
	copied.increment()
	heapobject.Destroy(copied)
	heapobject.Destroy(original)
	var nothing heapobject.Ref[storage]
	say("nil is unique:", nothing.IsUnique())
}

// limitStack gives goroutines the 8 MB stack of Swift's main thread, so that a
// recursive teardown would overflow here too.
func limitStack() {
	previous := debug.SetMaxStack(8 << 20)
	process.atExit(func() { debug.SetMaxStack(previous) })
}

// A tally holds the globals of the two programs that free a million nodes.
type tally struct {
	verbose bool
	freed   int
}

type chainNode struct {
	children cow.Array[heapobject.Ref[chainNode]]
	tally    *tally
}

func (n *chainNode) Deinit() { n.tally.freed++ }

func longChainDeinit() {
	limitStack()
	var globals tally
	var roots cow.Array[heapobject.Ref[chainNode]]
	for _, depth := range []int{1_000, 1_000_000} {
		for range depth {
			roots.Assign(cow.Of(heapobject.New(chainNode{roots.Retain(), &globals})))
		}
		say("built", depth)
		roots.Release()
		say("freed", globals.freed)
	}
}

type label struct {
	text  string
	tally *tally
}

func (l *label) Deinit() {
	if l.tally.verbose {
		say("release", l.text)
	}
}

type listNode struct {
	index int
	next  heapobject.Ref[listNode]
	label heapobject.Ref[label]
	tally *tally
}

func (n *listNode) Deinit() {
	if n.tally.verbose {
		say("deinit node", n.index, "with next:", !n.next.IsNil())
	}
	n.tally.freed++
}

func longListDeinitIsIterative() {
	limitStack()
	globals := tally{verbose: true}
	var head heapobject.Ref[listNode]
	for _, length := range []int{3, 1_000_000} {
		for index := length - 1; index >= 0; index-- {
			text := heapobject.New(label{fmt.Sprint("label ", index), &globals})
			head.Assign(heapobject.New(listNode{index, head.Retain(), text, &globals}))
		}
		say("built", length)
		head.Release()
		say("freed", globals.freed)
		globals = tally{}
	}
}

type (
	bufferHeader struct {
		count int
		tag   itemRef
	}
	tagBuffer = heapobject.Buffer[bufferHeader, itemRef]
	careless  struct{ tagBuffer }
	tidy      struct{ tagBuffer }
)

func (*careless) Deinit() { say("deinit Careless") }

func (t *tidy) Deinit() {
	say("deinit Tidy with", t.Header.count, "elements")
	for i := range t.Header.count {
		heapobject.Destroy(&t.Elements[:cap(t.Elements)][i])
	}
	say("deinit Tidy ends")
}

// rawBuffer returns a buffer whose elements are all raw storage, as a ManagedBuffer's are.
func rawBuffer(capacity int, tag string) tagBuffer {
	b, err := heapobject.MakeBuffer[itemRef](bufferHeader{tag: newField(tag)}, capacity)
	if err != nil {
		panic(err)
	}
	b.Elements = b.Elements[:0]
	return b
}

func managedBufferDeinit() {
	fill := func(buffer heapobject.Ref[tagBuffer], prefix string) {
		b := buffer.Get()
		raw := b.Elements[:3]
		for index := range raw {
			raw[index] = newField(fmt.Sprint(prefix, " ", index))
			b.Header.count++
			process.atExit(raw[index].Release) // Swift leaks those of Careless
		}
	}
	buffer := heapobject.Upcast[tagBuffer](heapobject.New(tidy{rawBuffer(4, "tidy header")}))
	fill(buffer, "tidy element")
	buffer.Release()
	buffer = heapobject.Upcast[tagBuffer](heapobject.New(careless{rawBuffer(4, "careless header")}))
	fill(buffer, "careless element")
	buffer.Release()
	say("done")
}

type Ghost struct {
	part    itemRef
	letsGo  bool
	escaped *heapobject.Ref[Ghost] // a global
}

func (g *Ghost) Deinit(self heapobject.Ref[Ghost]) {
	g.escaped.Assign(self.Retain())
	say("deinit stored self:", g.escaped.Equal(self))
	if g.letsGo {
		g.escaped.Release()
	}
	say("deinit ends")
}

func selfEscapingDeinitTraps() {
	escaped := new(heapobject.Ref[Ghost]) // stale after the trap, and so never released
	ghost := heapobject.New(Ghost{newItem("Part"), true, escaped})
	ghost.Release()
	say("temporary retain was fine")
	ghost = heapobject.New(Ghost{newItem("Part"), false, escaped})
	ghost.Release()
	say("not reached")
}

func unmanagedRetainBalance() {
	context := newItem("taken")
	opaque := heapobject.PassRetained(context).ToOpaque()
	say("unique after passRetained:", context.IsUnique())
	context.Release()
	say("variable cleared")
	context.Assign(heapobject.FromOpaque[item](opaque).TakeUnretainedValue())
	say("unique after takeUnretainedValue:", context.IsUnique())
	context.Release()
	context.Assign(heapobject.FromOpaque[item](opaque).TakeRetainedValue())
	say("unique after takeRetainedValue:", context.IsUnique())
	context.Release()
	context.Assign(newItem("released"))
	handle := heapobject.PassUnretained(context)
	say("unique after passUnretained:", context.IsUnique())
	handle.Retain()
	context.Release()
	say("releasing by hand")
	handle.Release()
	say("done")
}

func unownedReadAfterDeinitTraps() {
	type card struct{ account weak.Unowned[item] }
	holder := func(c *card) (name string) {
		c.account.With(func(account *item) { name = account.name })
		return name
	}
	old, fresh := global(newItem("old")), global(newItem("new"))
	original := global(card{weak.MakeUnowned(*old)})
	say("card belongs to", holder(original))
	old.Release()
	copied := global(heapobject.Copy(*original))
	say("copied the dangling reference")
	original.account.Assign(weak.MakeUnowned(*fresh))
	say("card belongs to", holder(original))
	say("reading the copy")
	say(holder(copied))
}
