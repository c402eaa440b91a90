package stress

import (
	"fmt"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/refcount"
)

// A life is the model of a node, or of anything else that refers to nodes, such as
// the storage of an array. Its references do not change once it is shared.
type life struct {
	strong, weak, unowned []*life // may hold nils

	// The rest is for nodes.
	round  *round
	handle heapobject.Ref[node] // borrowed, and stale in the end
	levels int32                // how many deinits are due
	fault  fault                // of each of them

	deinits atomic.Int32
	// holders rises after a count is won and falls before it is given up, so the
	// node must be live whenever it is above zero. Not every owner is among them.
	holders atomic.Int32
}

func (l *life) String() string { return fmt.Sprintf("%p", l) }

func (l *life) addHolders(n int32) {
	if l != nil {
		l.holders.Add(n)
	}
}

// hold changes the model of a strong variable, which must change next.
func hold(model **life, l *life) {
	l.addHolders(1)
	(*model).addHolders(-1)
	*model = l
}

// lifeOf returns the model of r, which must be nil or live.
func lifeOf(r ref) *life {
	if r.IsNil() {
		return nil
	}
	return r.Get().alive()
}

// wantLoaded checks the result of a weak or unowned load of l.
func wantLoaded(got, l *life) {
	if got != nil {
		wantEqual(got, l, "object loaded")
	} else if l != nil {
		wantEqual(l.holders.Load(), 0, "holders of an object that failed to load")
	}
}

type counts struct{ strong, weak, unowned int }

// A census has the references to each life from all that is strongly reachable.
type census map[*life]counts

func (c census) add(from *life) {
	for _, l := range from.strong {
		n := c[l]
		n.strong++
		if c[l] = n; n.strong == 1 && l != nil {
			c.add(l)
		}
	}
	for _, l := range from.weak {
		n := c[l]
		n.weak++
		c[l] = n
	}
	for _, l := range from.unowned {
		n := c[l]
		n.unowned++
		c[l] = n
	}
}

// audit holds the library to the model, while no worker is running.
func (r *round) audit() {
	var roots life
	var parcels []*parcel
	for _, w := range r.workers {
		roots.strong = appendLives(appendLives(roots.strong, w.refs[:]), w.arrays[:])
		roots.weak = appendLives(roots.weak, w.weaks[:])
		roots.unowned = appendLives(roots.unowned, w.unowneds[:])
		parcels = append(parcels, w.parcels[:]...)
	}
	for i := range r.mail {
		parcels = append(parcels, r.mail[i].Load())
	}
	var blocks, bytes int64
	for _, p := range parcels {
		if p != nil {
			roots.strong = append(roots.strong, &p.life)
			blocks, bytes = blocks+p.blocks, bytes+p.bytes
			p.verify()
		}
	}
	// Only the library knows who won the races for the atomics and the cache.
	for i := range r.atomics {
		current := r.atomics[i].Load()
		roots.strong = append(roots.strong, lifeOf(current))
		current.Release()
	}
	entries := 0
	for key := range cacheKeys {
		if cached, ok := r.cache.Load(key); ok {
			roots.weak = append(roots.weak, lifeOf(cached))
			entries++
			cached.Release()
		}
	}
	wantEqual(r.cache.Len(), entries, "entries in the cache")

	c := census{}
	c.add(&roots)
	for _, w := range r.workers {
		left := w.made[:0]
		for _, l := range w.made {
			if l.audit(c[l]) {
				left = append(left, l)
			}
		}
		w.made = left
	}
	if c := r.counted.Load(); c != nil {
		c.audit()
	}
	wantEqual(r.reported.Load(), r.raised.Load(), "errors of deinits reported")
	if stats := alloc.ReadStats(); r.mode != checked { // a check keeps freed blocks for a while
		wantEqual([2]int64{stats.Blocks, stats.Bytes}, [2]int64{blocks, bytes}, "blocks and bytes")
	}
}

func appendLives[T any](lives []*life, variables []modelled[T]) []*life {
	for _, v := range variables {
		lives = append(lives, v.life)
	}
	return lives
}

// audit checks a node against its census, and reports whether its memory is in use.
func (l *life) audit(n counts) (inUse bool) {
	s := heapobject.Snapshot(l.handle)
	if n.strong > 0 {
		wantEqual(s.State, refcount.Live, "state of a reachable object")
		wantEqual(counts{s.Bits.Strong(), int(s.Weak) - 1, s.Bits.Unowned() - 1}, n, "strong, weak and unowned counts")
		wantEqual(l.handle.IsUnique(), n.strong == 1, "IsUnique")
		wantEqual(lifeOf(l.handle), l, "object of a handle")
		return true
	}
	wantEqual(l.deinits.Load(), l.levels, "deinits of an unreachable object")
	wantTrap(heapobject.ErrStale, func() { l.handle.Get() })
	if n.unowned > 0 {
		wantEqual(s.State, refcount.Deinited, "state under unowned references")
		wantEqual(s.Bits.Unowned(), n.unowned, "unowned count after the deinit")
		return true
	}
	want(s.State == refcount.Dead || s.State == refcount.Freed && n.weak > 0, "an object that nothing refers to is "+s.State.String())
	return false
}

// A parcel owns something that the worker has no variable for. Parcels pass
// between workers, so they are often released far from where they were made.
type parcel struct {
	life
	blocks, bytes int64 // from SlowAlloc
	verify        func()
	release       func()
}

func holding(lives ...*life) life { return life{strong: lives} }

// wrap adds p to the worker's parcels, and drops the one that it replaces.
func (w *worker) wrap(p *parcel) {
	for _, l := range p.strong {
		l.addHolders(1)
	}
	p.verify()
	place := placeIn(w, w.parcels[:])
	p, *place = *place, p
	p.drop()
}

func (p *parcel) drop() {
	if p == nil {
		return
	}
	p.verify()
	for _, l := range p.strong {
		l.addHolders(-1)
	}
	p.release()
}

// post trades a parcel with the other workers.
func (w *worker) post(ref) {
	place := placeIn(w, w.parcels[:])
	*place = placeIn(w, w.mail[:]).Swap(*place)
}
