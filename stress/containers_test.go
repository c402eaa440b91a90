package stress

import (
	"slices"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

func (w *worker) box(r ref) {
	l, other := lifeOf(r), w.some()
	box := heapobject.AllocBox(r.Retain())
	second := box.Retain()
	defer second.Release()
	heapobject.MakeBoxUnique(&second).Assign(other.Retain())
	w.wrap(&parcel{life: holding(l), release: box.Release, verify: func() {
		wantEqual(lifeOf(*heapobject.ProjectBox(box)), l, "box")
	}})
}

func (w *worker) closure(r ref) {
	l := lifeOf(r)
	c := heapobject.NewClosure(r.Retain(), func(captured *ref) func() *life {
		w.mayFail()
		return func() *life { return lifeOf(*captured) }
	})
	w.wrap(&parcel{life: holding(l), release: c.Release, verify: func() { wantEqual(c.Get().Call(), l, "capture") }})
}

func (w *worker) buffer(r ref) {
	fields, err := heapobject.MakeBuffer[ref](r.Retain(), w.IntN(6)-1)
	if err != nil {
		wantIs(err, alloc.ErrSize)
		return
	}
	lives := []*life{lifeOf(r)}
	for i := range fields.Elements {
		fields.Elements[i] = w.some().Retain()
		lives = append(lives, lifeOf(fields.Elements[i]))
	}
	b := heapobject.New(fields)
	w.wrap(&parcel{life: holding(lives...), release: b.Release, verify: func() {
		for i, element := range b.Get().Elements {
			wantEqual(lifeOf(element), lives[i+1], "element of a buffer")
		}
	}})
}

// A record is a value that holds handles in each way that the witnesses follow.
type record struct {
	pair    [2]ref
	weak    weak.Ref[node]
	unowned weak.Unowned[node]
	byName  map[string]ref `arc:"owned"`
	pointer *ref           `arc:"owned"`
}

func (w *worker) witness(r ref) {
	other := w.some()
	l, m := lifeOf(r), lifeOf(other)
	original := record{
		[2]ref{r.Retain(), other.Retain()}, weak.Make(r), weak.MakeUnowned(other),
		map[string]ref{"r": r.Retain()}, new(other.Retain()),
	}
	defer heapobject.Destroy(&original)
	kept := new(heapobject.Copy(original))
	heapobject.Assign(kept, heapobject.Copy(*kept))
	w.wrap(&parcel{
		life:    life{strong: []*life{l, m, l, m}, weak: []*life{l}, unowned: []*life{m}},
		verify:  func() { want(lifeOf(kept.byName["r"]) == l && lifeOf(*kept.pointer) == m, "a copy differs") },
		release: func() { heapobject.Destroy(kept) },
	})
}

// A branch and an int have no Deinit, so they take the teardown's shortest paths.
type branch struct {
	left   heapobject.Ref[branch]
	number heapobject.Ref[int]
	right  heapobject.Ref[branch]
	fruit  ref
}

// tree makes a spine that may be deeper than the teardown recurses, with shared,
// weakly held and unowned parts.
func (w *worker) tree(ref) {
	var top heapobject.Ref[branch]
	var lives []*life
	var weaks []weak.Ref[branch]
	var unowneds []weak.Unowned[branch]
	depth := oneOf(w, []int{1, 2, 3, 5, 8, 13, 40, 70})
	for i := range depth {
		b := branch{left: top.Move(), number: heapobject.New(i)}
		switch w.IntN(16) {
		case 0:
			b.right = b.left.Retain()
		case 1:
			b.right = heapobject.New(branch{number: b.number.Retain()})
		case 2:
			weaks = append(weaks, weak.Make(b.left))
		case 3:
			unowneds = append(unowneds, weak.MakeUnowned(b.left))
		case 4, 5:
			b.fruit = w.newLeaf()
			lives = append(lives, lifeOf(b.fruit))
		}
		top = heapobject.New(b)
	}
	w.wrap(&parcel{
		life: holding(lives...),
		verify: func() {
			i := depth
			for b := top; !b.IsNil(); b = b.Get().left {
				i--
				wantEqual(*b.Get().number.Get(), i, "number of a branch")
			}
			wantEqual(i, 0, "branches missing")
		},
		release: func() {
			defer func() {
				for i := range weaks {
					_, ok := weaks[i].Take()
					want(!ok, "a branch outlived its tree")
				}
				for i := range unowneds {
					unowneds[i].Release()
				}
			}()
			top.Release()
		},
	})
}

func elementsOf(storage *life) []*life {
	if storage == nil {
		return nil
	}
	return storage.strong
}

func wantElements(a cow.Array[ref], storage *life) {
	wantEqual(a.Len(), len(elementsOf(storage)), "length of an array")
	for i, l := range elementsOf(storage) {
		wantEqual(lifeOf(a.At(i)), l, "element of an array")
	}
}

// array gives the model new storage at each write. If the write is in place, nothing
// else refers to the old storage, so the census comes out the same.
func (w *worker) array(r ref) {
	a, l := placeIn(w, w.arrays[:]), lifeOf(r)
	defer func() { wantElements(a.v, a.life) }()
	elements := slices.Clone(elementsOf(a.life))
	write := func(elements ...*life) { a.life = &life{strong: elements} }
	if len(elements) == 0 {
		write(l, l)
		a.v.Assign(cow.Of(r.Retain(), r.Retain()))
		return
	}
	switch i := w.IntN(len(elements)); w.IntN(11) {
	case 0:
		write(append(elements, l)...)
		a.v.Append(r.Retain())
	case 1:
		write(slices.Insert(elements, i, l)...)
		a.v.Insert(i, r.Retain())
	case 2:
		elements[i] = l
		write(elements...)
		a.v.Set(i, r.Retain())
	case 3:
		write(slices.Delete(elements, i, i+1)...)
		w.keep(a.v.Remove(i))
	case 4:
		write(elements...)
		a.v.Modify(i, func(element *ref) {
			wantTrap(cow.ErrOverlap, func() { a.v.At(i) })
			w.mayFail()
			elements[i] = l
			element.Assign(r.Retain())
			w.mayFail()
		})
	case 5:
		write(elements...)
		wantIs(a.v.Reserve(w.IntN(40)), nil)
	case 6:
		wantTrap(heapobject.ErrRange, func() { a.v.Set(len(elements), r.Retain()) })
		wantTrap(heapobject.ErrRange, func() { a.v.Insert(-1, r.Retain()) })
		wantIs(a.v.Reserve(-1), alloc.ErrSize)
	case 7:
		from := placeIn(w, w.arrays[:])
		a.life = from.life
		a.v.Assign(from.v.Retain())
	case 8:
		a.life = nil
		moved := a.v.Move()
		w.report(moved.Close())
	case 9:
		shared, storage := a.v.Retain(), a.life
		w.wrap(&parcel{life: holding(storage), verify: func() { wantElements(shared, storage) }, release: func() {
			defer shared.Release()
			shared.Append(ref{}) // perhaps while another goroutine writes its own copy
		}})
	case 10:
		w.keep(heapobject.Copy(a.v.At(i)))
	}
}

// iterate changes the array under a loop, which must not see that.
func (w *worker) iterate(ref) {
	a := placeIn(w, w.arrays[:])
	elements, seen := elementsOf(a.life), 0
	visit := func(i int, element ref) (more bool) {
		wantEqual(lifeOf(element), elements[i], "element in a loop")
		if seen++; w.oneIn(4) {
			w.array(element)
		}
		return w.mayRefuse() == nil
	}
	if w.oneIn(2) {
		for i, element := range a.v.All() {
			if !visit(i, element) {
				return
			}
		}
	} else {
		for element := range a.v.Values() {
			if !visit(seen, element) {
				return
			}
		}
	}
	wantEqual(seen, len(elements), "turns of a loop")
}
