package conformance_test

import (
	"cmp"
	"errors"
	"hash/maphash"
	"strings"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/property"
	"github.com/swiftrt/swiftrt/weak"
)

type cell[T any] struct{ value T }

func anyValue() {
	part := global(newField("part"))
	c := global(heapobject.New(cell[heapobject.AnyValue]{heapobject.ToAnyValue(part.Retain())}))
	part.Release()
	say("the cell still holds it")
	c.Release()
}

func dictionaryCopy() {
	type scores struct{ byName cow.Dictionary[string, int] }
	original := global(scores{})
	original.byName.Set("ann", 1)
	copied := global(heapobject.Copy(*original))
	copied.byName.Set("ann", 2)
	before, _ := original.byName.At("ann")
	after, _ := copied.byName.At("ann")
	say("original", before, "copy", after)
}

type point struct{ x, y int }

func increment(value *int) { *value++ }

func (p *point) step() { increment(&p.x) }

func nestedInout() {
	incrementTwice := func(value *int) { increment(value); increment(value) }
	p, count := point{}, 0
	exclusivity.With(&p, exclusivity.Modify, (*point).step)
	exclusivity.Check(&p, exclusivity.Read)
	say("x is", p.x)
	exclusivity.With(&count, exclusivity.Modify, incrementTwice)
	exclusivity.Check(&count, exclusivity.Read)
	say("count is", count)
}

func siblingField() {
	type player struct{ position property.Stored[point] }
	p := global(heapobject.New(player{property.MakeStored(point{1, 2})})).Get()
	p.position.Modify(func(position *point) {
		bump(func() { say("y is", p.position.Get().y) })(&position.x)
	})
}

type (
	optional[T any] struct {
		value T `arc:"owned"`
		some  bool
	}
	slot[T any] struct{ content optional[T] }

	// A list is an enum whose case node is indirect. A nil box is its case end.
	list struct {
		node heapobject.Ref[heapobject.Box[listCase]]
	}
	listCase struct {
		part itemRef
		rest list
	}

	broken struct{ part itemRef }
)

func (broken) Error() string { return "broken" }

func assemble() error { return broken{newField("broken")} }

func values() {
	first := global(slot[itemRef]{optional[itemRef]{newField("in the slot"), true}})
	copied := global(heapobject.Copy(*first))
	heapobject.Assign(&first.content, optional[itemRef]{})
	if copied.content.some {
		say("the copy has", copied.content.value.Get().name)
	}
	heapobject.Assign(&copied.content, optional[itemRef]{})

	l := global(list{heapobject.AllocBox(listCase{newField("first"), list{heapobject.AllocBox(listCase{part: newField("second")})}})})
	heapobject.Assign(l, list{})

	err := assemble()
	if caught, ok := errors.AsType[broken](err); ok {
		say("caught", caught.part.Get().name)
	}
	heapobject.Destroy(&err)

	lock := global(newField("lock"))
	func() {
		held := lock.Retain()
		defer held.Release()
		lock.Release()
		say("still locked")
	}()

	moved := newField("moved")
	second := moved.Move()
	say("using", second.Get().name)
	second.Release()
	say("done")
}

type (
	speaker interface{ speak() }
	beast   struct{ part itemRef }
	hound   struct{ beast }
)

func (*hound) speak() { say("woof") }

func classifyValue(value heapobject.AnyValue) {
	if number, ok := heapobject.Cast[int](value); ok {
		say("number", number)
	}
	if animal, ok := heapobject.Cast[heapobject.Ref[beast]](value); ok {
		say("animal with", animal.Get().part.Get().name)
	}
	if s, ok := heapobject.Cast[heapobject.Any[speaker]](value); ok {
		s.Get().speak()
	}
	if _, ok := heapobject.Cast[itemRef](value); ok {
		say("part")
	}
}

func existentials() {
	animal := global(heapobject.Upcast[beast](heapobject.New(hound{beast{newField("animal")}})))
	all := global(cow.Of(heapobject.ToAnyValue(7), heapobject.ToAnyValue(animal.Retain()),
		heapobject.ToAnyValue(newField("loose")), heapobject.ToAnyValue("text")))
	for value := range all.Values() {
		classifyValue(value)
	}
	say(heapobject.MustCast[string](all.At(3)))
	all.Release()

	cast, _ := heapobject.AsAny[speaker](*animal)
	s, object := global(cast), global(heapobject.ToAny[any](animal.Retain()))
	delegate := global[weak.Any[speaker]](weak.MakeAny[speaker](*s))
	unsafe := heapobject.PassUnretained(*animal)
	say("same:", object.ID() == unsafe.ID())
	if dog, ok := heapobject.BorrowAs[hound](*animal); ok {
		dog.Get().speak()
	}
	dog := global(heapobject.MustAs[hound](*object))
	animal.Release()
	s.Release()
	object.Release()
	delegate.With(speaker.speak)
	dog.Release()
	delegate.With(speaker.speak)
	say("done")
}

type tag struct{ text string }

var _ cow.Hashable[*tag] = (*tag)(nil)

func (t *tag) Equal(other *tag) bool { return strings.EqualFold(t.text, other.text) }
func (t *tag) Hash(h *maphash.Hash)  { h.WriteString(strings.ToLower(t.text)) }
func (t *tag) Deinit()               { say("release tag", t.text) }

func collections() {
	parts, key := global(cow.Dictionary[heapobject.Ref[tag], itemRef]{}), global(heapobject.New(tag{"bolt"}))
	parts.Set(*key, newField("old"))
	key.Assign(heapobject.New(tag{"BOLT"}))
	parts.Set(*key, newField("new"))
	for first := range parts.Keys() {
		part, _ := parts.At(*key)
		say(parts.Len(), first.Get().text, part.Get().name)
	}
	removed, _ := parts.Remove(*key)
	removed.Release()
	key.Release()

	groups := global(cow.Dictionary[int, cow.Array[itemRef]]{})
	for _, name := range []string{"f", "E", "D", "c", "B", "a"} {
		groups.ModifyDefault(len(name), nil, func(group *cow.Array[itemRef]) { group.Append(newField(name)) })
	}
	groups.Modify(1, func(group *cow.Array[itemRef]) { group.Swap(0, 5) })
	group, _ := groups.At(1)
	all := global(cow.Collect(func(yield func(itemRef) bool) {
		for part := range group.Values() {
			if part.Get().name != "c" && !yield(part) {
				return
			}
		}
	}))
	groups.Release()
	all.RemoveFunc(func(part itemRef) bool { return part.Get().name < "a" })
	all.SortFunc(func(a, b itemRef) int { return cmp.Compare(b.Get().name, a.Get().name) })
	for part := range all.Values() {
		say("kept", part.Get().name)
	}
	all.Release()
}
