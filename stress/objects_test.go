package stress

import (
	"errors"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/metadata"
	"github.com/swiftrt/swiftrt/weak"
)

// A node has a field of each kind. Strong ones lead to older nodes, so never round.
type node struct {
	life  *life
	dying bool // a plain variable, for the race detector to watch
	child heapobject.Ref[node]
	peer  weak.Ref[node]
	owner weak.Unowned[node]
	items cow.Array[heapobject.Ref[node]]
}

type living interface{ alive() *life }

func (n *node) alive() *life {
	want(!n.dying && n.life.deinits.Load() == 0, "a deinit has run under a holder")
	return n.life
}

func (n *node) Deinit(self ref) error {
	l := n.life
	n.dying = true
	wantEqual(l.deinits.Inc(), l.levels, "deinits so far, at the root class")
	wantEqual(l.holders.Load(), 0, "holders at the deinit")
	want(heapobject.IsDeallocating(self), "IsDeallocating is false in a deinit")
	again, retained := heapobject.TryRetain(self)
	late := weak.Make(self)
	want(!retained && !late.With(func(*node) {}), "a deiniting object was revived")
	late.Release()
	again.Assign(self.Retain())
	again.Release()
	lifeOf(n.child).addHolders(-1)
	n.peer.With(func(peer *node) { wantLoaded(peer.alive(), l.weak[0]) }) // may nest a teardown
	return l.endDeinit()
}

func (l *life) endDeinit() error {
	exclusivity.With(new(int), exclusivity.Modify, func(*int) { l.fault.happen() })
	if l.fault != refuses {
		return nil
	}
	l.round.raised.Inc()
	return errDeinit
}

func (l *life) subclassDeinit() error {
	wantEqual(l.deinits.Inc(), 1, "deinits so far, at a subclass")
	return l.endDeinit()
}

type subnode struct {
	node
	extra []ref `arc:"owned"`
}

func (s *subnode) Deinit(heapobject.Ref[subnode]) error { return s.life.subclassDeinit() }

var (
	definedClass = heapobject.Define(heapobject.Definition[node]{
		Name:   "Defined",
		Deinit: func(self ref) error { return self.Get().life.subclassDeinit() },
	})
	// There is only one, since an immortal object that can hold handles is kept for good.
	immortal = heapobject.NewImmortal(node{life: new(life)})
)

// newLife starts the model of a node, with no deinit due yet.
func (w *worker) newLife() *life {
	l := &life{round: w.round, fault: w.fault(24)}
	w.made = append(w.made, l)
	w.objects++
	return l
}

// unborn records the handle of a node whose deinits are not yet due.
func unborn(r ref) {
	r.Get().life.handle = r //arc:ignore the model owns no count
}

// born records that r is set up, and so that its deinits are due.
func born(r ref, levels int32) {
	n := r.Get()
	n.life.levels = levels
	unborn(r)
	lifeOf(n.child).addHolders(1)
}

func (w *worker) newLeaf() ref {
	r := heapobject.New(node{life: w.newLife()})
	born(r, 1)
	return r
}

// fields returns those of a new node, which own their counts.
func (w *worker) fields() node {
	l := w.newLife()
	n := node{life: l}
	if w.oneIn(2) {
		n.child = w.some().Retain()
		l.strong = append(l.strong, lifeOf(n.child))
	}
	if peer := w.some(); w.oneIn(3) {
		n.peer, l.weak = weak.Make(peer), []*life{lifeOf(peer)}
	}
	if owner := w.some(); w.oneIn(4) {
		n.owner, l.unowned = weak.MakeUnowned(owner), []*life{lifeOf(owner)}
	}
	if a := placeIn(w, w.arrays[:]); w.oneIn(6) {
		n.items, l.strong = a.v.Retain(), append(l.strong, a.life)
	}
	return n
}

func (w *worker) create(other ref) {
	var r ref
	switch w.IntN(8) {
	case 0:
		r = immortal.Retain()
	case 1:
		n := w.fields()
		n.life.strong = append(n.life.strong, lifeOf(other), lifeOf(other))
		sub := heapobject.New(subnode{n, []ref{other.Retain(), other.Retain()}})
		born(heapobject.Super[node](sub), 2)
		r = heapobject.Upcast[node](sub)
	case 2:
		r = heapobject.AllocObject[node](definedClass)
		want(r.Get().life == nil && !r.Get().dying, "a new object is not zeroed")
		*r.Get() = w.fields()
		if w.oneIn(2) {
			born(r, 2)
		} else {
			unborn(r)
			heapobject.DeallocClassInstance(&r)
		}
	default:
		r = heapobject.New(w.fields())
		born(r, 1)
	}
	w.keep(r)
}

// initialise runs an init that can fail in either of its phases.
func (w *worker) initialise(ref) {
	levels := 1 + w.Int32N(2)
	setUp := func(self ref) error {
		n := self.Get()
		*n = w.fields()
		if unborn(self); w.oneIn(3) {
			n.peer.Store(self)
			n.life.weak = []*life{n.life}
		}
		if err := w.mayRefuse(); err != nil {
			return err
		}
		if born(self, levels); w.oneIn(2) {
			return nil
		}
		heapobject.Initialized(self)
		return w.mayRefuse()
	}
	var r ref
	var err error
	if levels == 1 {
		r, err = heapobject.Init(setUp)
	} else {
		r, err = heapobject.InitClass(definedClass, setUp)
	}
	w.report(err)
	wantEqual(r.IsNil(), errors.Is(err, errRefused), "Init gave nil")
	w.keep(r)
}

func (w *worker) strong(r ref) {
	slot := placeIn(w, w.refs[:])
	switch w.IntN(7) {
	case 0:
		w.keep(r.Retain())
	case 1:
		w.keep(r.Get().child.Retain())
	case 2:
		again, ok := heapobject.TryRetain(r)
		want(ok && again.Equal(r) && !r.IsUnique() && !heapobject.IsDeallocating(r), "TryRetain of a held object")
		w.keep(again)
	case 3:
		hold(&slot.life, nil)
		w.keep(slot.v.Move())
	case 4:
		hold(&slot.life, nil)
		w.report(slot.v.Close())
	case 5:
		hold(&slot.life, nil)
		slot.v.Release()
	case 6:
		private := w.newLeaf()
		defer heapobject.ReleaseNonatomic(&private)
		again := heapobject.RetainNonatomic(private)
		wantEqual(heapobject.Snapshot(again).Bits.Strong(), 2, "count after RetainNonatomic")
		heapobject.ReleaseNonatomic(&again)
	}
}

func (w *worker) share(r ref) {
	a := placeIn(w, w.atomics[:])
	switch w.IntN(8) {
	case 0, 1:
		a.Store(r.Retain())
	case 2:
		w.keep(a.Swap(r.Retain()))
	case 3:
		old := a.Load()
		defer old.Release()
		want(a.CompareAndSwap(old, r.Retain()) || len(w.workers) > 1, "CompareAndSwap failed with no rival")
	case 4:
		w.report(a.Close())
	default:
		w.keep(a.Load())
	}
}

func (w *worker) cast(r ref) {
	l, class := lifeOf(r), heapobject.ClassOf(r)
	wantEqual(heapobject.Dynamic[living](r).alive(), l, "Dynamic")
	wantEqual(class != metadata.Of[node](), l.levels == 2, "class is a subclass")
	sub, ok := heapobject.As[subnode](r)
	defer sub.Release()
	want(ok == heapobject.Is[subnode](r) && ok == (class == metadata.Of[subnode]()), "As, Is and ClassOf disagree")
	if !ok {
		wantTrap(heapobject.ErrCast, func() { sub = heapobject.MustAs[subnode](r) })
	}

	a := heapobject.ToAny[living](heapobject.MustAs[node](r))
	b, ok := heapobject.AsAny[living](r)
	want(ok && a.Equal(b), "AsAny gave another object")
	b.Assign(a.Retain())
	w.report(a.Close())
	a = b.Move()
	want(b.IsNil(), "Move left its source")
	w.wrap(&parcel{life: holding(l), release: a.Release, verify: func() { wantEqual(a.Get().alive(), l, "Any") }})
}

// countByHand makes counts that belong to no variable.
func (w *worker) countByHand(r ref) {
	l, u := lifeOf(r), heapobject.FromOpaque[node](heapobject.PassUnretained(r).ToOpaque())
	p := &parcel{life: holding(l, l), verify: func() {
		held := u.TakeUnretainedValue()
		defer held.Release()
		wantEqual(lifeOf(held), l, "Unmanaged")
	}}
	if w.oneIn(2) {
		heapobject.RetainN(r, 2)
		p.release = func() { heapobject.ReleaseN(r, 2) }
	} else {
		heapobject.PassRetained(r).Retain()
		p.release = func() {
			u.Release()
			last := u.TakeRetainedValue()
			last.Release()
		}
	}
	w.wrap(p)
}
