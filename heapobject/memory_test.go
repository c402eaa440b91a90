package heapobject_test

import (
	"errors"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	stdweak "weak"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/race"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/metadata"
	"github.com/swiftrt/swiftrt/weak"
)

type conn struct {
	mu     sync.Mutex
	user   string
	quit   chan struct{}
	closed bool
	ticks  int
	peer   probeRef
}

func (c *conn) Deinit() {
	c.closed = true
	close(c.quit)
}

func dial(user string) heapobject.Ref[conn] {
	return heapobject.New(conn{user: user, quit: make(chan struct{}), peer: newProbe(nil)})
}

func TestLateTimerSeesWhatDeinitLeft(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			ann := dial("ann")
			c, stale := ann.Get(), heapobject.PassUnretained(ann)
			time.AfterFunc(time.Second, func() {
				<-c.quit
				c.ticks++
				c.mu.Unlock()
			})
			c.mu.Lock()
			ann.Release()
			bob := dial("bob")
			defer bob.Release()
			time.Sleep(2 * time.Second)
			c.mu.Lock()
			if c.user != "ann" || !c.closed || c.ticks != 1 || !c.peer.IsNil() || bob.Get().ticks != 0 {
				t.Errorf("the dead object is %+v", c)
			}
			testutil.WantPanic(t, stale.Release, heapobject.ErrStale)
		})
	})
}

func TestLentAddressesAreNeverClearedOrReused(t *testing.T) {
	type value struct {
		name string
		own  probeRef
	}
	for name, lend := range map[string]func(v value) *value{
		"box": func(v value) *value {
			box := heapobject.AllocBox(heapobject.Copy(v))
			defer box.Release()
			return heapobject.ProjectBox(box)
		},
		"closure": func(v value) (p *value) {
			c := heapobject.NewClosure(heapobject.Copy(v), func(captures *value) func() { p = captures; return nil })
			c.Release()
			return p
		},
		"element": func(v value) (p *value) {
			a := cow.Of(heapobject.Copy(v))
			defer a.Release()
			a.Modify(0, func(element *value) { p = element })
			return p
		},
		"element of an array that grew": func(v value) (p *value) {
			a := cow.Of(heapobject.Copy(v))
			defer a.Release()
			a.Modify(0, func(element *value) { p = element })
			a.Append(value{})
			return p
		},
	} {
		t.Run(name, func(t *testing.T) {
			testutil.Steady(t)
			var log testutil.Log
			v := value{"ann", logged(&log, "own")}
			p := lend(v)
			heapobject.Destroy(&v)
			if other := lend(value{name: "bob"}); other == p || p.name != "ann" {
				t.Errorf("the first value is now %q", p.name)
			}
			log.Want(t, "own")
		})
	}
}

type (
	particle struct {
		_     heapobject.Recycled
		name  string
		trail [2]heapobject.Ref[spark]
	}
	spark struct{ particle }
)

func (*spark) Deinit() {}

func TestRecycledClassesAllocateNothing(t *testing.T) {
	if !metadata.Of[spark]().IsRecycled() || metadata.Of[heapobject.Box[particle]]().IsRecycled() || metadata.Of[conn]().IsRecycled() {
		t.Error("only a class with the field, and its subclasses, are recycled")
	}
	testutil.Steady(t)
	allocations := testing.AllocsPerRun(1000, func() {
		r, _ := heapobject.Init(func(self heapobject.Ref[particle]) error {
			if self.Get().name != "" {
				return errors.ErrUnsupported
			}
			self.Get().name, self.Get().trail[1] = "used", heapobject.New(spark{particle{}})
			return nil
		})
		r.Get()
		r.Release()
	})
	if allocations != 0 && !race.Enabled {
		t.Errorf("%v allocations", allocations)
	}
}

func TestWeakReferencesKeepNoOtherObject(t *testing.T) {
	type ring struct{ self heapobject.Ref[ring] }
	var kept []weak.Ref[int]
	var rings []stdweak.Pointer[ring]
	for range 100 {
		dead := heapobject.New(0)
		kept = append(kept, weak.Make(dead))
		dead.Release()

		r := heapobject.New(ring{})
		r.Get().self, rings = r.Retain(), append(rings, stdweak.Make(r.Get()))
		w := weak.Make(r)
		w.Release()
		r.Release()
	}
	runtime.GC()
	for i := range kept {
		if rings[i].Value() != nil {
			t.Fatal("a leaked cycle was not collected")
		}
		kept[i].Release()
	}
}

func TestChainOfDefinedClassesTakesLinearMemory(t *testing.T) {
	const depth = 5000
	before, deinits := testutil.HeapInUse(), 0
	var class *metadata.Class
	for range depth {
		class = heapobject.Define(heapobject.Definition[int]{Superclass: class, Deinit: func(heapobject.Ref[int]) error { deinits++; return nil }})
	}
	if each := (testutil.HeapInUse() - before) / depth; each > 1024 {
		t.Errorf("each class takes %d bytes", each)
	}
	r := heapobject.AllocObject[int](class)
	if r.Release(); deinits != depth {
		t.Errorf("%d deinits ran", deinits)
	}
}

func TestLinkerDropsUnusedMethods(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the compiler")
	}
	program := filepath.Join(t.TempDir(), "program")
	if out, err := exec.Command("go", "build", "-o", program, "./testdata/linked").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	symbols, err := exec.Command("go", "tool", "nm", program).Output()
	if err != nil || !strings.Contains(string(symbols), "main.(*T).Deinit") || strings.Contains(string(symbols), "NeverCalled") {
		t.Errorf("the program must keep Deinit, and no other method (%v)", err)
	}
}

// Only reused memory puts the generations, and the races of a last release, to the test.
func TestWithRecycledClasses(t *testing.T) {
	testutil.AgainRecycled(t, "^Test(Ownership|Stale|Misuse|Init|Reused|SideTable|WeakLoads|LastReleases|Atomic|Deinit|TeardownFinishes|List|Burst|Classes)")
}
