package right

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

func loadCannotFail() {
	r := New()
	w := weak.Make(r)
	defer w.Release()
	if s, ok := w.Load(); ok {
		r.Release()
		s.Release()
	}
}

func mustOpen(t *testing.T) Ref {
	r, err := Open("a")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

//arc:borrowed
func lentFixture(t *testing.T) Ref {
	r := mustOpen(t)
	t.Cleanup(r.Release)
	return r
}

func expectedFailure(t *testing.T) {
	Use(lentFixture(t))
	r, err := Open("")
	fmt.Println(r.IsNil(), err)
	s, err := Open("")
	if err == nil || !s.IsNil() {
		t.Errorf("got %v", s)
	}
}

func openAll(names []string) (all []Ref, err error) {
	for _, name := range names {
		r, err := Open(name)
		if err != nil {
			for i := range all {
				all[i].Release()
			}
			return nil, err
		}
		all = append(all, r)
	}
	return all, nil
}

func withCleanups(names []string) error {
	var cleanups []func()
	defer func() {
		for _, cleanup := range slices.Backward(cleanups) {
			cleanup()
		}
	}()
	for _, name := range names {
		r, err := Open(name)
		if err != nil {
			return err
		}
		cleanups = append(cleanups, r.Release)
	}
	return nil
}

type cache struct {
	sync.Mutex
	items map[string]Ref
	last  Ref
	err   error
}

func (c *cache) get(name string) (Ref, error) {
	c.Lock()
	defer c.Unlock()
	r, ok := c.items[name]
	if !ok {
		var err error
		if r, err = Open(name); err != nil {
			return Ref{}, err
		}
		c.items[name] = r
	}
	return r.Retain(), nil
}

//arc:consumes r
func (c *cache) put(name string, r Ref) {
	c.Lock()
	old, had := c.items[name]
	c.items[name] = r
	c.Unlock()
	if had {
		old.Release()
	}
}

func (c *cache) swap(r Ref) (old Ref) {
	old, c.last = c.last, r.Retain()
	return
}

func (c *cache) fieldError() {
	var r Ref
	if r, c.err = Open("a"); c.err != nil {
		return
	}
	c.last.Assign(r)
}

func (c *cache) offer(r Ref) bool { return c.last.IsNil() }

func usesCache() {
	c := &cache{items: map[string]Ref{}}
	c.put("a", New())
	old := c.swap(c.last)
	old.Release()
	var idle cache
	idle.offer(Ref{})
}

func previous(n int) {
	var prev Ref
	for i := range n {
		cur := New()
		if i > 0 {
			cur.Get().N = prev.Get().N
			prev.Release()
		}
		prev = cur
	}
	prev.Release()
}

func firstIndex(items []int) {
	var r Ref
	for i := range items {
		if i == 0 {
			r = New()
		}
		r.Get().N++
	}
	r.Release()
}

func rotate(items []int) {
	var r Ref
	used := 0
	for range items {
		if used == 0 {
			r = New()
		}
		r.Get().N++
		if used++; used == 8 {
			r.Release()
			used = 0
		}
	}
	r.Release()
}

func lastTime(n int) {
	r := New()
	for i := 0; ; i++ {
		if i == n {
			Take(r)
			return
		}
		Take(r.Retain())
	}
}

func search(names []string) (Ref, error) {
	var found Ref
	for _, name := range names {
		r, ok := Find(name)
		if !ok {
			continue
		}
		if r.Get().N == 0 {
			r.Release()
			continue
		}
		found = r
		break
	}
	if found.IsNil() {
		return Ref{}, errors.New("none")
	}
	return found, nil
}

func both() (Ref, Ref, error) {
	a, errA := Open("a")
	b, errB := Open("b")
	if err := errors.Join(errA, errB); err != nil {
		a.Release()
		b.Release()
		return Ref{}, Ref{}, err
	}
	return a, b, nil
}

func usesBoth() error {
	a, b, err := both()
	if err != nil {
		return err
	}
	defer func(x, y Ref) {
		x.Release()
		y.Release()
	}(a, b)
	return nil
}

func namedFlag(w weak.Ref[Item]) (n int, err error) {
	r, err := Open("a")
	if err != nil {
		return
	}
	defer r.Release()
	s, ok := w.Load()
	if ok == false {
		return
	}
	return consume(s), nil
}

func shadowed(r Ref) {
	for range 2 {
		r := r.Retain()
		go func() { defer r.Release() }()
	}
	if r := r.Retain(); r.IsUnique() {
		r.Release()
	} else {
		Take(r)
	}
}

func elsewhere(pool *sync.Pool, current *atomic.Pointer[Ref]) {
	a, b := New(), New()
	pool.Put(&a)
	current.Store(&b)
	c := New()
	p := &c
	p.Release()
	get := sync.OnceValue(New)
	Use(get())
}

type job struct {
	r    Ref
	done chan error
}

func submit(jobs chan job, pointers chan *job, r Ref) error {
	j := job{r.Retain(), make(chan error)}
	jobs <- j
	k := &job{r: r.Retain()}
	pointers <- k
	return errors.Join(<-j.done, <-k.done)
}

func serve(jobs chan job, pointers chan *job) {
	for j := range jobs {
		j.done <- j.r.Close()
	}
	for j := range pointers {
		Take(j.r)
	}
}

func insert(link *Ref, n int) {
	for !link.IsNil() && link.Get().N < n {
		link = &link.Get().Next
	}
	*link = heapobject.New(Item{N: n, Next: link.Move()})
}

func unlink(r Ref) {
	item := r.Get()
	item.Next.Assign(item.Next.Get().Next.Retain())
	next := item.Next.Move()
	defer next.Release()
}

func batches(out chan cow.Array[int], n int) {
	var batch cow.Array[int]
	for i := range n {
		if batch.Append(i); batch.Len() == 8 {
			out <- batch.Move()
		}
	}
	if batch.Len() > 0 {
		out <- batch.Move()
	}
}

type options struct {
	parent Ref
	depth  int
}

func defaults() options { return options{depth: 1} }

func configure(parent Ref) int {
	o := defaults()
	o.parent = parent
	p := o
	p.depth++
	return p.depth
}

func handleCast(r Ref) {
	switch s, ok := heapobject.AsAny[fmt.Stringer](r); {
	case !ok:
	case s.Get().String() == "":
		s.Release()
	default:
		defer s.Release()
	}
}

func recovers() (err error) {
	r := New()
	defer func() {
		r.Release()
		if recover() != nil {
			err = errors.New("panicked")
		}
	}()
	Use(r)
	return nil
}

func benchmark(b *testing.B) {
	r := New()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			mine := r.Retain()
			mine.Release()
		}
	})
	r.Release()
}
