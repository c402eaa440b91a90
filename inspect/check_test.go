package inspect_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/once"
	"github.com/swiftrt/swiftrt/property"
	"github.com/swiftrt/swiftrt/refcount"
	"github.com/swiftrt/swiftrt/weak"
)

type node struct {
	N           int
	Left, Right ref
}

type ref = heapobject.Ref[node]

// A recorder is a test that keeps its failure.
type recorder struct {
	report  string
	cleanup func()
}

func (*recorder) Helper()                             {}
func (r *recorder) Errorf(format string, args ...any) { r.report += fmt.Sprintf(format, args...) }
func (r *recorder) Cleanup(f func())                  { r.cleanup = f }

// check returns the report on f.
func check(f func()) string {
	var r recorder
	inspect.Check(&r)
	func() {
		defer r.cleanup()
		f()
	}()
	return r.report
}

// line returns the file and line, in the calling test's file, that ends with the
// comment "// @name".
func line(t *testing.T, name string) string {
	t.Helper()
	for depth := 1; ; depth++ {
		_, file, _, ok := runtime.Caller(depth)
		source, err := os.ReadFile(filepath.Base(file))
		if !ok || err != nil {
			t.Fatalf("no line is marked %s", name)
		}
		if i := slices.IndexFunc(strings.Split(string(source), "\n"), func(l string) bool { return strings.HasSuffix(l, "// @"+name) }); i >= 0 {
			return fmt.Sprintf("%s:%d", filepath.Base(file), i+1)
		}
	}
}

// wantBlame fails t unless, in text, the first frame under heading is the marked line.
func wantBlame(t *testing.T, text any, heading, mark string) {
	t.Helper()
	if !regexp.MustCompile(regexp.QuoteMeta(heading) + `\s+[^\n]*` + line(t, mark) + `\b`).MatchString(fmt.Sprint(text)) {
		t.Errorf("%q is not followed by %s (%s) in:\n%v", heading, line(t, mark), mark, text)
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest, ok := text, false
	for _, part := range parts {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func wantClean(t *testing.T, report string) {
	t.Helper()
	if report != "" {
		t.Errorf("unexpected report:\n%s", report)
	}
}

func TestRootCausesComeFirstAndAreGrouped(t *testing.T) {
	report := check(func() {
		for range 3 {
			child := heapobject.New(node{})   // @child
			heapobject.New(node{Left: child}) // @parent
		}
	})
	wantText(t, report, "6 leaked", "3 × inspect_test.node\n", "kept alive by the above", "3 × inspect_test.node, made at")
	wantBlame(t, report, "made, and never released, at", "parent")
	wantBlame(t, report, "node, made at", "child")
}

func TestCountsThatBelongToNoHandle(t *testing.T) {
	report := check(func() {
		r := heapobject.New(node{})
		defer r.Release()
		balanced := heapobject.PassRetained(r)
		heapobject.PassRetained(r) // @unmanaged
		taken := balanced.TakeRetainedValue()
		copied := taken
		taken.Release()
		testutil.WantPanic(t, copied.Release, refcount.ErrOverRelease)
	})
	wantBlame(t, report, "retained, and never released, at", "unmanaged")
}

func TestWeakLoadThatIsNeverReleased(t *testing.T) {
	wantBlame(t, check(func() {
		r := heapobject.New(node{})
		defer r.Release()
		w := weak.Make(r)
		defer w.Release()
		w.Load() // @load
	}), "retained, and never released, at", "load")
}

func TestBlocks(t *testing.T) {
	var block unsafe.Pointer
	var bytes heapobject.Ref[heapobject.Bytes]
	before := alloc.ReadStats().Blocks
	report := check(func() {
		block, _ = alloc.SlowAlloc(48, 15)  // @block
		bytes, _ = heapobject.NewBytes(100) // @bytes
		freed, _ := alloc.SlowAlloc(16, 15)
		testutil.WantPanic(t, func() { alloc.SlowDealloc(freed, 17, 15) }, alloc.ErrWrongSize)
		alloc.SlowDealloc(freed, 16, 15) // @free
		err := testutil.Recover(func() { alloc.SlowDealloc(freed, 16, 15) })
		if wantBlame(t, err, "last released at", "free"); !errors.Is(err, alloc.ErrNotAllocated) {
			t.Error(err)
		}
	})
	wantBlame(t, report, "off-heap block of 48 bytes\n  made, and never released, at", "block")
	wantBlame(t, report, "kept alive by the above:\n  1 × off-heap block of 100 bytes, made at", "bytes")
	alloc.SlowDealloc(block, 48, 15)
	bytes.Release()
	if after := alloc.ReadStats().Blocks; after != before {
		t.Errorf("%d blocks became %d", before, after)
	}
}

func TestStaticsAndImmortalsAreNotLeaks(t *testing.T) {
	type registry struct{ byName map[string]ref }
	static := property.Static(func() cow.Array[ref] { return cow.Array[ref]{} })
	static.Storage() // before the check
	lazy := once.NewLazy(func() any { return &registry{map[string]ref{"a": heapobject.New(node{})}} })
	page := once.NewLazy(func() heapobject.Ref[heapobject.Bytes] { r, _ := heapobject.NewBytes(8); return r })
	wantClean(t, check(func() {
		static.Modify(func(a *cow.Array[ref]) { a.Append(heapobject.New(node{Left: heapobject.New(node{})})) })
		lazy.Addr()
		page.Addr()
		heapobject.NewImmortal(node{Left: heapobject.New(node{})})
	}))
	page.Addr().Release()
	*lazy.Addr() = nil
	runtime.KeepAlive(static)

	observer := property.Static(func() weak.Ref[node] { return weak.Make(heapobject.New(node{})) })
	wantText(t, check(func() { observer.Storage() }), "1 leaked")
	runtime.KeepAlive(observer)
}

func TestMoreShapesOfStatic(t *testing.T) {
	type arena struct{ block unsafe.Pointer }
	var arenas *once.Lazy[*arena]
	var table map[string]any
	dynamic := once.NewLazy(func() map[string]any { return table })
	defer func() { *dynamic.Addr() = nil }() // or it could hide any later test's objects
	wantClean(t, check(func() {
		table = map[string]any{"a": heapobject.New(node{})}
		dynamic.Addr()
		once.NewLazy(func() ref { return heapobject.New(node{}) }).Addr()
		arenas = once.NewLazy(func() *arena { p, _ := alloc.SlowAlloc(8, 15); return &arena{p} })
		arenas.Addr()
		testutil.HeapInUse() // the verdict on the dropped one must not depend on this
	}))
	alloc.SlowDealloc((*arenas.Addr()).block, 8, 15)
}

// Reading a map while another test writes it would be fatal.
func TestParallelChecksShareAStaticMap(t *testing.T) {
	type entry struct{ ref }
	type ref = heapobject.Ref[entry]
	var mu sync.Mutex
	registry := once.NewLazy(func() map[int]ref { return map[int]ref{} })
	register := func() {
		mu.Lock()
		defer mu.Unlock()
		(*registry.Addr())[len(*registry.Addr())] = heapobject.New(entry{heapobject.New(node{})})
	}
	var short string
	started, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		<-started
		for i := range 200 {
			short += check(func() {
				if register(); i == 100 {
					heapobject.New(entry{}) // @lost
					heapobject.New("no map could hold this")
				}
			})
		}
	}()
	long := check(func() {
		register()
		close(started)
		for {
			select {
			case <-done:
				return
			default:
				mu.Lock()
				(*registry.Addr())[-1] = ref{}
				delete(*registry.Addr(), -1)
				mu.Unlock()
			}
		}
	})
	wantText(t, short, "swiftrt: 1 leaked", "× string")
	wantText(t, long, "1 leaked", "parallel test")
	wantBlame(t, long, "never released, at", "lost")
	*registry.Addr() = nil
}

func TestQuarantineGivesWayToTheLimit(t *testing.T) {
	defer alloc.SetLimit(alloc.SetLimit(alloc.ReadStats().Bytes + 4<<20))
	wantClean(t, check(func() {
		for range 20 {
			r, err := heapobject.NewBytes(1 << 20)
			if r.Release(); err != nil {
				t.Fatal(err)
			}
		}
	}))
}

// leakFrom leaks one object, depth goroutines down. Those between have exited by then.
func leakFrom(depth int, done *sync.WaitGroup) {
	if depth == 0 {
		heapobject.New(node{})
		return
	}
	done.Go(func() { leakFrom(depth-1, done) })
}

func TestChecksCoverTheirOwnGoroutines(t *testing.T) {
	t.Setenv("GODEBUG", "") // as a user's test might
	var reports [4]string
	var started, finished sync.WaitGroup
	started.Add(len(reports))
	finished.Add(len(reports))
	var tests []func()
	for i := range reports {
		tests = append(tests, func() {
			reports[i] = check(func() {
				started.Done()
				started.Wait()
				var children sync.WaitGroup
				for range i {
					leakFrom(5, &children)
				}
				children.Wait()
				finished.Done()
				finished.Wait()
			})
		})
	}
	testutil.Together(append(tests, func() { started.Wait(); heapobject.New(node{}) })...)
	wantClean(t, reports[0])
	for i := 1; i < len(reports); i++ {
		wantText(t, reports[i], fmt.Sprintf("swiftrt: %d leaked", i))
	}
}

type suite func() int

func (s suite) Run() int { return s() }

func TestNestedChecks(t *testing.T) {
	var inner string
	late, done := make(chan struct{}), make(chan struct{})
	outer := check(func() {
		inner = check(func() {
			heapobject.New(1)
			go func() {
				<-late
				heapobject.New("after the inner check")
				close(done)
			}()
		})
		close(late)
		<-done
		heapobject.New(1.5)
	})
	wantText(t, inner, "1 leaked", "× int")
	wantText(t, outer, "2 leaked", "× string", "× float64")
}

func TestCheckMain(t *testing.T) {
	output, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	os.Stderr = output
	codes := []int{
		inspect.CheckMain(suite(func() int { check(func() { heapobject.New(1) }); return 0 })),
		inspect.CheckMain(suite(func() int { return 3 })),
		inspect.CheckMain(suite(func() int { testutil.Together(func() { heapobject.New(1) }); return 0 })), // @main
	}
	report, err := os.ReadFile(output.Name())
	if err = errors.Join(err, output.Close()); err != nil || !slices.Equal(codes, []int{0, 3, 1}) {
		t.Errorf("exit codes %v: %v", codes, err)
	}
	wantBlame(t, string(report), "never released, at", "main")
}

var leaks = flag.Int("leaks", 100_000, "objects that TestLargeReportIsShort leaks in each way")

func newTree(n int) ref {
	if n == 0 {
		return ref{}
	}
	left := newTree((n - 1) / 2)
	right := newTree(n / 2)
	return heapobject.New(node{Left: left, Right: right})
}

func TestLargeReportIsShort(t *testing.T) {
	n := testutil.Scale(*leaks)
	for name, leak := range map[string]func(){
		"tree": func() { newTree(n) },
		"many stacks": func() {
			var leak func(n int)
			leak = func(n int) {
				if n > 0 {
					heapobject.New(node{})
					leak((n - 1) / 2)
					leak(n / 2)
				}
			}
			leak(n)
		},
		"ring": func() {
			tail := heapobject.New(node{})
			head := tail
			for range n - 1 {
				head = heapobject.New(node{Left: head})
			}
			tail.Get().Left = head
		},
		"loops": func() {
			for range n {
				r := heapobject.New(node{})
				r.Get().Left = r
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			report := check(leak)
			if wantText(t, report, fmt.Sprint(n, " leaked")); strings.Count(report, "\n") >= 200 || len(report) > 20_000 {
				t.Errorf("the report has %d bytes:\n%.2000s", len(report), report)
			}
		})
	}
}

func TestLongCheckStaysBounded(t *testing.T) {
	lasting := heapobject.New(node{})
	defer lasting.Release()
	before, offHeap := testutil.HeapInUse(), alloc.ReadStats().Bytes
	wantClean(t, check(func() {
		hot := heapobject.New(node{})
		defer hot.Release()
		for i := range testutil.Scale(100_000) {
			r := heapobject.New(node{Left: hot.Retain(), Right: lasting.Retain()})
			r.Release()
			if i%100 == 0 {
				bytes, _ := heapobject.NewBytes(64 << 10)
				bytes.Release()
			}
		}
		heap, blocks := testutil.HeapInUse()-before, alloc.ReadStats().Bytes-offHeap
		if t.Logf("%d bytes on the heap, %d off it", heap, blocks); heap > 16<<20 || blocks > 32<<20 {
			t.Error("too many")
		}
	}))
}
