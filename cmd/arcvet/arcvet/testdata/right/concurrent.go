package right // want package:"1 methods"

import (
	"context"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

func worker(r Ref, wg *sync.WaitGroup) {
	defer wg.Done()
	defer r.Release()
}

func goroutines(r Ref) error {
	var wg sync.WaitGroup
	var g errgroup.Group
	for range 4 {
		go worker(r.Retain(), &wg)
		go Take(r.Retain())
		go func(mine Ref) { defer mine.Release() }(r.Retain())
		go func(lent Ref) { Use(lent) }(r)
		a, b := r.Retain(), r.Retain()
		wg.Go(func() { Take(a) })
		g.Go(func() error {
			defer b.Release()
			return Try()
		})
		wg.Go(func() { Use(r) })
	}
	last := New()
	go last.Release()
	wg.Wait()
	return g.Wait()
}

func results() {
	var wg sync.WaitGroup
	var one Ref
	all := make([]Ref, 4)
	for i := range all {
		wg.Go(func() { all[i] = New() })
	}
	wg.Go(func() { one = New() })
	wg.Wait()
	one.Get().N++
	one.Release()
	for i := range all {
		all[i].Release()
	}
}

func fixture(t *testing.T) {
	a, b, c := New(), New(), New()
	t.Cleanup(a.Release)
	t.Cleanup(func() { b.Release() })
	release := c.Release
	defer release()
	t.Run("sub", func(t *testing.T) { Use(a) })
	Use(a)
}

func onFailure() (r Ref, err error) {
	r = New()
	defer func() {
		if err != nil {
			r.Release()
		}
	}()
	return r, Try()
}

func untilCommitted() (Ref, error) {
	r, committed := New(), false
	defer func() {
		if !committed {
			r.Release()
		}
	}()
	if err := Try(); err != nil {
		return Ref{}, err
	}
	committed = true
	return r, nil
}

func closeError() (err error) {
	r := New()
	defer func() {
		if failed := r.Close(); err == nil {
			err = failed
		}
	}()
	r.Assign(New())
	return Try()
}

func deferredConsumer() {
	r := New()
	defer Take(r)
	r.Get().N++
}

func sends(ctx context.Context, ch chan Ref, borrowed Ref) error {
	a := New()
	select {
	case ch <- a:
	case <-ctx.Done():
		a.Release()
		return ctx.Err()
	}
	b := borrowed.Retain()
	defer b.Release()
	select {
	case ch <- b:
		b = Ref{}
	default:
	}
	c := New()
	defer c.Release()
	select {
	case ch <- c:
		_ = c.Move()
	case <-ctx.Done():
	}
	select {
	case ch <- New():
	case <-time.After(time.Second):
		panic("stuck")
	}
	ch <- borrowed.Retain()
	return nil
}

type outcome struct {
	r   Ref
	err error
}

func receives(ctx context.Context, in, out chan Ref, outcomes chan outcome) error {
	for r := range in {
		out <- r
	}
	got := <-outcomes
	if got.err != nil {
		return got.err
	}
	got.r.Release()
	for {
		select {
		case r, open := <-in:
			if !open {
				return nil
			}
			r.Release()
		case <-ctx.Done():
			return nil
		}
	}
}

func relay(in, out chan Ref) {
	var pending Ref
	defer pending.Release()
	for {
		if pending.IsNil() {
			pending = <-in
		}
		select {
		case out <- pending:
			pending.Move()
		case <-time.After(time.Second):
			return
		}
	}
}

func produce(yield func(Ref) bool) {
	for yield(New()) {
	}
}

func callbacks(r Ref, each func(func(Ref))) func() {
	for made := range produce {
		made.Release()
	}
	each(func(mine Ref) { mine.Release() })
	get := func() Ref { return r }
	Use(get())
	fresh := func() Ref { return New() }
	drop := func(r Ref) { r.Release() }
	drop(fresh())
	var visit func(Ref)
	visit = func(r Ref) {
		if !r.IsNil() {
			visit(r.Get().Next)
		}
	}
	visit(r)
	var found Ref
	each(func(candidate Ref) { found = candidate })
	Use(found)
	kept := r.Retain()
	return func() { kept.Release() }
}

type child struct {
	parent weak.Ref[child]
	item   Ref
}

func (c *child) Deinit(self heapobject.Ref[child]) { Use(self.Get().item) }

func inits(item Ref) (heapobject.Ref[child], error) {
	extra := New()
	callback := heapobject.NewClosure(item.Retain(), func(r *Ref) func() { return func() { Use(*r) } })
	defer callback.Release()
	callback.Get().Call()
	return heapobject.Init(func(self heapobject.Ref[child]) (err error) {
		c := self.Get()
		c.parent = weak.Make(self)
		c.item = extra
		c.item.Assign(item.Retain())
		c.item.Release()
		c.item, err = Open("a")
		return err
	})
}
