package property_test

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/race"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/once"
	"github.com/swiftrt/swiftrt/property"
)

// here stores the place of its call, and returns v.
func here[T any](at *string, v T) T {
	_, file, line, _ := runtime.Caller(1)
	*at = fmt.Sprintf("started at %s:%d.", file, line)
	return v
}

//go:noinline
func hide[T any](v T) T { return v }

type modifier interface{ Modify(func(*int)) }

func TestConflictsNameTheUsersLines(t *testing.T) {
	var previous, current string
	type body = func(*int)
	var stored property.Stored[int]
	var observed property.Observed[int, int]
	static := property.Static(func() int { return 0 })
	watched := property.ObservedStatic(func() int { return 0 }, property.Observers[*property.Global[int], int]{})
	for name, c := range map[string]struct {
		holds []func(body)
		uses  []func()
	}{
		"stored": {[]func(body){
			func(f body) { stored.Modify(here(&previous, f)) },
			func(f body) { hide[modifier](&stored).Modify(here(&previous, f)) },
			func(f body) { hide(stored.Modify)(here(&previous, f)) },
		}, []func(){
			func() { here(&current, &stored).Get() },
			func() { stored.Set(here(&current, 1)) },
			func() { stored.Read(here(&current, func(*int) {})) },
		}},
		"static": {[]func(body){
			func(f body) { static.Modify(here(&previous, f)) },
			func(f body) { hide[modifier](static).Modify(here(&previous, f)) },
			func(f body) { hide(hide[modifier](static).Modify)(here(&previous, f)) },
		}, []func(){
			func() { here(&current, static).Get() },
			func() { static.Set(here(&current, 1)) },
			func() { static.Modify(here(&current, func(*int) {})) },
		}},
		"observed": {[]func(body){
			func(f body) { observed.Modify(0, here(&previous, f)) },
			func(f body) { _ = observed.TryModify(here(&previous, 0), func(p *int) error { f(p); return nil }) },
		}, []func(){
			func() { here(&current, &observed).Get() },
			func() { observed.Set(0, here(&current, 1)) },
		}},
		"observed static": {[]func(body){
			func(f body) { watched.Modify(here(&previous, f)) },
			func(f body) { hide[modifier](watched).Modify(here(&previous, f)) },
			func(f body) { hide(hide[modifier](watched).Modify)(here(&previous, f)) },
		}, []func(){
			func() { here(&current, watched).Get() },
			func() { watched.Set(here(&current, 1)) },
		}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, hold := range c.holds {
				for _, use := range c.uses {
					err := testutil.Recover(func() { hold(func(*int) { use() }) })
					testutil.WantPanic(t, func() { panic(err) }, exclusivity.ErrConflict, previous+"\nCurrent", current+"\nswiftrt")
					use()
				}
			}
		})
	}
}

func TestAccessRules(t *testing.T) {
	left, right := property.Static(func() int { return 1 }), property.Static(func() int { return 2 })
	left.Read(func(*int) {
		left.Read(func(n *int) { right.Set(*n + left.Get()) })
		testutil.WantPanic(t, func() { left.Set(3) }, exclusivity.ErrConflict, "Previous access (a read)", "Current access (a modification)")
	})
	left.Modify(func(a *int) {
		right.Modify(func(b *int) { *a += *b })
		elsewhere := make(chan int)
		go func() { elsewhere <- left.Get() }()
		if got := <-elsewhere; got != 3 {
			t.Errorf("another goroutine read %d, want 3", got)
		}
	})
}

// A struct's own properties are used while the variable that holds it is modified.
func TestPropertyInsideAProperty(t *testing.T) {
	type point struct{ x property.Stored[int] }
	var outer property.Stored[point]
	outer.Modify(func(p *point) {
		p.x.Set(1)
		p.x.Modify(func(*int) { testutil.WantPanic(t, func() { p.x.Get() }, exclusivity.ErrConflict) })
	})
	plain := outer.Get()
	exclusivity.With(&plain, exclusivity.Modify, func(p *point) { p.x.Set(p.x.Get() + 1) })
	if got := plain.x.Get(); got != 2 {
		t.Errorf("x = %d, want 2", got)
	}
}

func TestRacingToAStatic(t *testing.T) {
	d := &diary{t: t}
	shared := property.Static(func() itemRef { d.note("initialiser"); runtime.Gosched(); return d.item("shared") })
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			if name := nameOf(shared.Get()); name != "shared" {
				t.Errorf("got %q", name)
			}
		})
	}
	wg.Wait()
	shared.Set(itemRef{})
	d.want("initialiser", "deinit shared")
}

func TestRecursiveStatic(t *testing.T) {
	var logger *property.Global[string]
	logger = property.Static(func() string { return logger.Get() })
	testutil.WantPanic(t, func() { logger.Get() }, once.ErrRecursive, "initialiser of string", "TestRecursiveStatic", "access_test.go:")
}

func TestPanicsLoseNoCount(t *testing.T) {
	boom := errors.New("boom")
	type observers = property.Observers[*diary, itemRef]
	fail := func(*diary, itemRef) { panic(boom) }
	observed := func(o observers, use func(*diary, *property.Observed[*diary, itemRef])) func(*diary) {
		return func(d *diary) {
			p := property.MakeObserved(d.item("old"), o)
			defer heapobject.Destroy(&p)
			defer d.note("unwound")
			use(d, &p)
		}
	}
	set := func(d *diary, p *property.Observed[*diary, itemRef]) { p.Set(d, d.item("new")) }
	for name, c := range map[string]struct {
		f      func(d *diary)
		kind   error
		events []string
	}{
		"conflict": {observed(observers{}, func(d *diary, p *property.Observed[*diary, itemRef]) {
			p.Storage().Read(func(*itemRef) { set(d, p) })
		}), exclusivity.ErrConflict, []string{"deinit new", "unwound", "deinit old"}},
		"willSet": {observed(observers{WillSet: fail, DidSetOld: fail}, set), boom, []string{"deinit new", "unwound", "deinit old"}},
		"didSet":  {observed(observers{DidSetOld: fail}, set), boom, []string{"deinit old", "unwound", "deinit new"}},
		"modify": {observed(observers{WillSet: fail}, func(d *diary, p *property.Observed[*diary, itemRef]) {
			p.Modify(d, func(r *itemRef) { r.Assign(d.item("new")); panic(errThrown) })
		}), errThrown, []string{"deinit new", "unwound", "deinit old"}},
		"initialiser": {func(d *diary) {
			property.Static(func() itemRef { panic(boom) }).Set(d.item("new"))
		}, boom, []string{"deinit new"}},
		"read-only": {func(d *diary) {
			property.MakeComputed(func() itemRef { return itemRef{} }, nil).Set(d.item("new"))
		}, property.ErrNoAccessor, []string{"deinit new"}},
	} {
		t.Run(name, func(t *testing.T) {
			d := &diary{t: t}
			testutil.WantPanic(t, func() { c.f(d) }, c.kind)
			d.want(c.events...)
			if open := exclusivity.Current().Open(); len(open) != 0 {
				t.Errorf("still open: %v", open)
			}
		})
	}
}

func TestZeroValues(t *testing.T) {
	testutil.WantPanic(t, func() { new(property.Global[int]).Get() }, once.ErrNoInitialiser, "int")
	testutil.WantPanic(t, func() { new(property.Lazy[int, string]).Get(0) }, once.ErrNoInitialiser, "lazy string")
	testutil.WantPanic(t, func() { property.Computed[int]{}.Get() }, property.ErrNoAccessor, "no getter")
	testutil.WantPanic(t, func() { property.Computed[heapobject.Box[exclusivity.Kind]]{}.Get() }, property.ErrNoAccessor, "heapobject.Box[exclusivity.Kind]")
	testutil.WantPanic(t, func() { new(property.ObservedGlobal[int]).Get() }, once.ErrNoInitialiser)
	testutil.WantPanic(t, func() { new(property.ObservedGlobal[int]).Set(1) }, once.ErrNoInitialiser)
	testutil.WantPanic(t, func() { property.Computed[int]{}.Modify(func(*int) {}) }, property.ErrNoAccessor, "no setter")
}

func TestNoAllocation(t *testing.T) {
	if race.Enabled {
		t.Skip("race builds reuse nothing")
	}
	static := property.Static(func() int { return 0 })
	if n := testing.AllocsPerRun(200, func() {
		r := newSquare()
		defer r.Release()
		s := r.Get()
		s.Side.Set(s, static.Get())
		s.Side.Modify(s, func(n *int) { *n++ })
		s.Perimeter().Set(s.Perimeter().Get() + len(s.Label.Get(s)))
		s.Changes.Modify(func(n *int) { static.Set(*n) })
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
