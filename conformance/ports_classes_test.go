package conformance_test

import (
	"errors"
	"fmt"
	"strings"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/metadata"
)

type Lamp struct {
	colour string
	watts  int
}

func (l *Lamp) Deinit() { say("deinit", l.colour, l.watts) }

func logged[T any](label string, value T) T {
	say("default for", label)
	return value
}

func classAllocateThenInit() {
	var seenInInit heapobject.ID
	newLamp := func(watts int) heapobject.Ref[Lamp] {
		return mustInit(func(self heapobject.Ref[Lamp]) {
			l := self.Get()
			l.colour, l.watts = logged("colour", "white"), logged("watts", 40)
			say("init body, watts is", l.watts)
			l.watts = watts
			seenInInit = self.ID()
			say("type in init:", heapobject.ClassOf(self).Name())
		})
	}
	lamp := newLamp(60)
	say("same object as in init:", seenInInit == lamp.ID())
	say("uniquely referenced:", lamp.IsUnique())
	other := newLamp(25)
	say("distinct objects:", !lamp.Equal(other))
	lamp.Release()
	other.Release()
	say("done")
}

type (
	Animal struct{}
	Dog    struct{ Animal }
	Puppy  struct{ Dog }
	Cat    struct{ Animal }
)

func (*Animal) Deinit(self heapobject.Ref[Animal]) { say("deinit", heapobject.ClassOf(self).Name()) }

// newAs makes a T with no init, and returns it as its superclass.
func newAs[Super, T any]() heapobject.Ref[Super] {
	return heapobject.Upcast[Super](heapobject.New(*new(T)))
}

func classCastsAndDynamicType() {
	classify := func(animal heapobject.Ref[Animal]) {
		class := heapobject.ClassOf(animal)
		say(class.Name(), "is Dog:", heapobject.Is[Dog](animal), "is Puppy:", heapobject.Is[Puppy](animal),
			"exactly Dog:", class == metadata.Of[Dog]())
	}
	var pet heapobject.Ref[Animal]
	for _, makePet := range []func() heapobject.Ref[Animal]{
		newAs[Animal, Animal], newAs[Animal, Dog], newAs[Animal, Cat], newAs[Animal, Puppy],
	} {
		pet.Release()
		pet.Assign(makePet())
		classify(pet)
	}
	dog, _ := heapobject.As[Dog](pet)
	cat, _ := heapobject.As[Cat](pet)
	defer cat.Release()
	say("as? Dog is the same object:", heapobject.Super[Animal](dog).Equal(pet))
	say("as? Cat is nil:", cat.IsNil())
	pet.Release()
	say("nil is Dog:", heapobject.Is[Dog](pet))
	dog.Release()
	say("done")
}

type (
	Fruit              struct{}
	Apple              struct{ Fruit }
	Container          struct{}
	Crate[T any]       struct{ Container }
	SealedCrate[T any] struct{ Crate[T] }
)

func crateType[T any]() *metadata.Class { return metadata.Of[Crate[T]]() }

func genericClassMetadata() {
	say("same argument, same type:", crateType[int]() == metadata.Of[Crate[int]]())
	say("other argument, same type:", crateType[string]() == metadata.Of[Crate[int]]())
	all := global(cow.Of(
		newAs[Container, Crate[int]](), newAs[Container, SealedCrate[int]](), newAs[Container, SealedCrate[string]](),
		newAs[Container, Crate[Fruit]](), newAs[Container, Crate[Apple]](), newAs[Container, Crate[Crate[int]]](),
	))
	swiftSpelling := strings.NewReplacer("[", "<", "]", ">", "int", "Int", "string", "String")
	for one := range all.Values() {
		say(swiftSpelling.Replace(heapobject.ClassOf(one).Name()),
			"is Crate<Int>:", heapobject.Is[Crate[int]](one), "is Crate<Fruit>:", heapobject.Is[Crate[Fruit]](one))
	}
}

type (
	dyingRoot   struct{ first, second itemRef }
	dyingMiddle struct {
		dyingRoot
		third, fourth itemRef
	}
	dyingLeaf struct {
		dyingMiddle
		fifth itemRef
	}
	describer interface{ describe() string }
)

func (r *dyingRoot) init() { r.first, r.second = newField("Root.first"), newField("Root.second") }

func (m *dyingMiddle) init() {
	m.fourth = newField("Middle.fourth")
	m.third = newField("Middle.third")
	m.dyingRoot.init()
}

func (l *dyingLeaf) init() {
	l.fifth = newField("Leaf.fifth")
	l.dyingMiddle.init()
}

func (*dyingRoot) describe() string   { return "Root" }
func (l *dyingLeaf) describe() string { return l.fifth.Get().name }

func (*dyingRoot) Deinit(self heapobject.Ref[dyingRoot]) {
	say("deinit Root, dispatch reaches", heapobject.Dynamic[describer](self).describe())
}
func (*dyingMiddle) Deinit(heapobject.Ref[dyingMiddle]) { say("deinit Middle") }
func (*dyingLeaf) Deinit()                              { say("deinit Leaf") }

func deinitOrderBodiesThenProperties() {
	object := heapobject.Upcast[dyingRoot](mustInit(func(self heapobject.Ref[dyingLeaf]) { self.Get().init() }))
	say("releasing")
	object.Release()
	say("done")
}

type connection struct{ a, b, c itemRef }

func (*connection) Deinit() { say("deinit Connection") }

var errFailure = errors.New("failure")

func newConnection(failAfter int) (heapobject.Ref[connection], error) {
	return heapobject.Init(func(self heapobject.Ref[connection]) error {
		field := func(name string) itemRef {
			say("make", name)
			return newField(name)
		}
		c := self.Get()
		if failAfter == 0 {
			return errFailure
		}
		if c.b = field("b"); failAfter == 1 {
			return errFailure
		}
		if c.a = field("a"); failAfter == 2 {
			return errFailure
		}
		c.c = field("c")
		if heapobject.Initialized(self); failAfter == 3 {
			return errFailure
		}
		return nil
	})
}

func failableInitAndDeinit() {
	var current heapobject.Ref[connection]
	for count := range 5 {
		say("fail after", count)
		made, _ := newConnection(count)
		if current.Assign(made); current.IsNil() {
			say("got nil")
		} else {
			say("got an object")
		}
	}
	current.Release()
}

type (
	phasedRoot   struct{ preset, assigned string }
	phasedMiddle struct {
		phasedRoot
		middlePreset, middleAssigned string
	}
	phasedLeaf struct {
		phasedMiddle
		leafPreset string
		size       int
	}
	overridable interface{ hook() string }
)

func announced(label string) string {
	say(label)
	return label
}

func (r *phasedRoot) init(self heapobject.Ref[phasedRoot]) {
	r.preset = announced("Root default")
	r.assigned = announced("Root phase one")
	heapobject.Initialized(self)
	say("Root phase two, hook gives", heapobject.Dynamic[overridable](self).hook())
}

func (m *phasedMiddle) init(self heapobject.Ref[phasedMiddle]) {
	m.middlePreset = announced("Middle default")
	m.middleAssigned = announced("Middle phase one")
	m.phasedRoot.init(heapobject.Super[phasedRoot](self))
	say("Middle phase two")
}

func (l *phasedLeaf) init(self heapobject.Ref[phasedLeaf], size int) {
	l.leafPreset = announced("Leaf default")
	say("Leaf phase one")
	l.size = size
	l.phasedMiddle.init(heapobject.Super[phasedMiddle](self))
	l.size++
	say("Leaf phase two, hook gives", l.hook())
}

func (*phasedRoot) hook() string   { return "Root" }
func (l *phasedLeaf) hook() string { return fmt.Sprint("Leaf of size ", l.size) }

func twoPhaseInitOrder() {
	newFromHalf := func(half int) heapobject.Ref[phasedLeaf] {
		say("convenience before delegating")
		leaf := mustInit(func(self heapobject.Ref[phasedLeaf]) {
			self.Get().init(self, half*2)
		})
		say("convenience after delegating")
		return leaf
	}
	global(newFromHalf(4))
}
