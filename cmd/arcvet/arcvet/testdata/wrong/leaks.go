package wrong

import (
	"context"
	"fmt"
	"testing"

	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/property"
	"github.com/swiftrt/swiftrt/weak"
)

func earlyReturn() error {
	r := New() // want `r is not released when the function returns at line \d+; call or defer r.Release\(\)`
	if err := Try(); err != nil {
		return err
	}
	r.Release()
	return nil
}

func secondOpenFails() error {
	a, err := Open("a") // want `a is not released when the function returns`
	if err != nil {
		return err
	}
	b, err := Open("b")
	if err != nil {
		return err
	}
	a.Release()
	b.Release()
	return nil
}

func lateCleanup(t *testing.T) {
	r := New() // want `r is not released`
	if testing.Short() {
		return
	}
	t.Cleanup(r.Release)
}

func loops(n int) {
	for i := 0; i < n; i++ {
		r := New() // want `r is not released when the continue at line \d+ is taken`
		if i%2 == 0 {
			continue
		}
		r.Release()
	}
	for {
		r := New() // want `r is not released when the break`
		if r.Get().N > 0 {
			break
		}
		r.Release()
	}
	{
		r := New() // want `r is not released when the goto`
		if n > 1 {
			goto out
		}
		r.Release()
	}
out:
}

func overwritten(n int) {
	r := New()
	r = New() // want `r is overwritten while it owns a count; write r.Assign`
	r.Release()
	var s Ref
	defer s.Release()
	for i := 0; i < n; i++ {
		s = New() // want `s is overwritten`
	}
	t := New()
	t, _ = Open("a") // want `t is overwritten while it owns a count; call t.Release\(\) first`
	t = Ref{}        // want `t is overwritten`
	t.Release()
}

func discarded(r Ref, w weak.Ref[Item]) int {
	New()                      // want `the result of New\(\) is owned, but never released`
	_ = r.Retain()             // want `the result of r.Retain\(\) is owned`
	Use(New())                 // want `the result of New\(\)`
	fmt.Println(New())         // want `the result of New\(\)`
	if _, ok := w.Load(); ok { // want `the result of w.Load\(\)`
		fmt.Println("alive")
	}
	mine := New()
	mine.Move()          // want `the result of mine.Move\(\)`
	return New().Get().N // want `the result of New\(\)`
}

func everyKind(r Ref, p *property.Stored[Ref], slot *heapobject.Atomic[Item]) {
	a := heapobject.ToAny[any](New()) // want `a is not released`
	b := weak.Make(r)                 // want `b is not released`
	c := weak.MakeAny[any](r)         // want `c is not released`
	d := weak.MakeUnowned(r)          // want `d is not released`
	e := cow.Of(1)                    // want `e is not released`
	f := p.Get()                      // want `f is not released`
	g := slot.Swap(Ref{})             // want `g is not released`
	h := heapobject.Copy(*r.Get())    // want `call or defer heapobject.Destroy\(&h\)`
	var i cow.Array[int]
	i.Append(1) // want `i is not released`
	var j weak.Ref[Item]
	j.Store(r) // want `j is not released`
	fmt.Println(a, b, c, d, e, f, g, h)
}

func ifLet(w weak.Ref[Item]) {
	if r, ok := w.Load(); ok { // want `r is not released when its scope ends`
		Use(r)
	}
}

func otherCondition(a, b bool) {
	var r Ref
	if a {
		r = New() // want `r is not released`
	}
	if b {
		r.Release()
	}
}

func missingCase(n int) {
	r := New() // want `r is not released`
	switch n {
	case 0:
		r.Release()
	case 1:
		Take(r)
	}
}

//arc:consumes r
func forgets(r Ref, early bool) { // want `r is not released when the function returns`
	if !early {
		r.Release()
	}
}

func namedResult() (r Ref, err error) {
	r = New() // want `r is not released`
	if err = Try(); err != nil {
		return Ref{}, err
	}
	return r, nil
}

func copied() {
	a := New() // want `a is not released`
	b := a
	Use(b)
}

func closures(r Ref, done bool) {
	held := r.Retain() // want `held is not released`
	go func() { Use(held) }()
	go func(mine Ref) { // want `mine is not released`
		if !done {
			mine.Release()
		}
	}(r.Retain())
	var filled Ref
	func() { filled = New() }() // want `filled is not released`
	Use(filled)
}

func containers(ch chan Ref) {
	var all []Ref
	for range 3 {
		all = append(all, New()) // want `the handles in all are never released`
	}
	for _, r := range all {
		Use(r)
	}
	for r := range ch { // want `r is not released`
		Use(r)
	}
	<-ch // want `the result of <-ch is owned`
}

func lostInSelect(ctx context.Context, ch chan Ref) {
	r := New()
	defer r.Release()
	select {
	case ch <- r.Move(): // want `r.Move\(\) is evaluated even if another case is chosen`
	case <-ctx.Done():
	}
	s := New() // want `s is not released`
	select {
	case ch <- s:
	default:
	}
}

func leakInGeneric[T any](r heapobject.Ref[T]) {
	mine := r.Retain() // want `mine is not released`
	mine.Get()
}

//arc:consumes other // want `misnamed has no parameter other`
func misnamed(r Ref) {
	//arc:ignore // want `malformed directive`
	Use(r)
	//arc:borows // want `malformed directive`
	Use(r)
}
