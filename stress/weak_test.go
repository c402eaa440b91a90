package stress

import (
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/weak"
)

func (w *worker) weak(r ref) {
	a, b := placeIn(w, w.weaks[:]), placeIn(w, w.weaks[:])
	l := a.life
	switch w.IntN(10) {
	case 0:
		a.life = lifeOf(r)
		a.v.Store(r)
	case 1:
		a.life = lifeOf(r)
		a.v.Assign(weak.Make(r))
	case 2:
		a.life = b.life
		a.v.CopyFrom(&b.v)
	case 3:
		b.life = l
		b.v.Assign(a.v.Retain())
	case 4:
		a.life = nil
		b.life = l
		b.v.Assign(a.v.Move())
	case 5:
		a.life = nil
		loaded, _ := a.v.Take()
		wantLoaded(lifeOf(loaded), l)
		w.keep(loaded)
	case 6, 7:
		loaded, ok := a.v.Load()
		wantEqual(ok, !loaded.IsNil(), "Load succeeded")
		wantLoaded(lifeOf(loaded), l)
		w.keep(loaded)
	default:
		if !a.v.With(func(n *node) { w.borrow(n, l) }) {
			wantLoaded(nil, l)
		}
	}
}

// borrow is the body of a With. It may leave the loan as the only reference.
func (w *worker) borrow(n *node, l *life) {
	wantLoaded(n.alive(), l)
	l.addHolders(1)
	defer l.addHolders(-1)
	w.keep(ref{})
	w.mayFail()
	n.alive()
}

func (w *worker) weakAny(r ref) {
	l := lifeOf(r)
	first := weak.MakeAny[living](r)
	var a weak.Any[living]
	a.Assign(first.Retain())
	a.Assign(first.Move())
	loaded, ok := a.Load()
	want(ok && loaded.Get().alive() == l, "a held object failed to load")
	loaded.Release()
	w.wrap(&parcel{life: life{weak: []*life{l}}, verify: func() {}, release: func() {
		defer a.Release()
		if !a.With(func(v living) { wantLoaded(v.alive(), l) }) {
			wantLoaded(nil, l)
		}
	}})
}

func (w *worker) unowned(r ref) {
	a, b := placeIn(w, w.unowneds[:]), placeIn(w, w.unowneds[:])
	l := a.life
	if l == nil {
		a.life = lifeOf(r)
		a.v.Assign(weak.MakeUnowned(r))
		return
	}
	// use runs f, which may trap only if the object has no holder.
	use := func(f func()) {
		switch err := testutil.Recover(f); err {
		case nil:
		case errPanic:
			panic(err)
		default:
			wantIs(err, weak.ErrDeallocated)
			wantLoaded(nil, l)
		}
	}
	load := func(loaded ref) {
		wantEqual(lifeOf(loaded), l, "object of an unowned reference")
		w.keep(loaded)
	}
	switch w.IntN(7) {
	case 0:
		b.life = l
		b.v.Assign(a.v.Retain())
	case 1:
		u := a.v.Move()
		defer u.Release()
		a.life = nil
		use(func() { load(u.Take()) })
	case 2:
		use(func() { load(a.v.Load()) })
	case 3:
		use(a.v.Check)
	case 4:
		use(func() { a.v.With(func(n *node) { w.borrow(n, l) }) })
	case 5:
		u := a.v
		u.RetainN(2)
		w.wrap(&parcel{life: life{unowned: []*life{l, l}}, verify: func() {}, release: func() { u.ReleaseN(2) }})
	case 6:
		a.life = nil
		a.v.Release()
	}
}

func (w *worker) useCache(ref) {
	key := w.IntN(cacheKeys)
	switch w.IntN(7) {
	case 0:
		w.cache.Delete(key)
	case 1:
		cached, _ := w.cache.Load(key)
		w.keep(cached)
	case 2:
		for k, lent := range w.cache.All() {
			if lent.Get().alive(); k == key {
				w.keep(lent.Retain())
				break
			}
		}
	default:
		var refused error
		var created *life
		cached, err := w.cache.LoadOrCreate(key, func() (ref, error) {
			if w.oneIn(8) {
				wantTrap(weak.ErrReentered, func() { _, _ = w.cache.LoadOrCreate(key, nil) }) //arc:ignore it traps
			}
			if refused = w.mayRefuse(); refused != nil {
				return ref{}, refused
			}
			r := w.newLeaf()
			created = lifeOf(r)
			return r, nil
		})
		wantEqual(err, refused, "error of LoadOrCreate")
		wantEqual(cached.IsNil(), err != nil, "LoadOrCreate gave nil")
		want(created == nil || created == lifeOf(cached), "LoadOrCreate did not return what it created")
		w.keep(cached)
	}
}
