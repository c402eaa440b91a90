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
	"time"
	"unsafe"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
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

func TestNoMoreRetainsAreBlamedThanLeaked(t *testing.T) {
	for name, leak := range map[string]func(ref){
		"taken by hand": func(r ref) {
			u := heapobject.PassRetained(r)
			u.Retain()
			u.Release()
			u.Retain()
			u.Release()
		},
		"released by hand": func(r ref) {
			r.Retain()
			r.Retain()
			heapobject.PassUnretained(r).Release()
		},
	} {
		report := check(func() { r := heapobject.New(node{}); leak(r); r.Release() })
		if strings.Count(report, "never released") != 1 || !strings.Contains(report, "or instead") {
			t.Errorf("%s:\n%s", name, report)
		}
	}
}

func TestSurvivorsGetAMoment(t *testing.T) {
	inspect.WaitAsUsual(t)
	inspect.Check(t)
	own := heapobject.New(node{})
	go func() {
		defer own.Release()
		<-t.Context().Done()
		time.Sleep(5 * time.Millisecond)
	}()
}

func TestClassNamesStayText(t *testing.T) {
	class := heapobject.Define(heapobject.Definition[node]{Name: "A\x1b[2J" + strings.Repeat("\nok", 150)})
	report := check(func() {
		r := heapobject.AllocObject[node](class)
		r.Get().Left = r.Retain()
		r.Get().Right = heapobject.AllocObject[node](class)
		r.Release()
		heapobject.AllocObject[node](class)
	})
	if wantText(t, report, "3 leaked", "cycle"); strings.Contains(report, "\nok") || strings.Contains(report, "\x1b") {
		t.Errorf("%q", report)
	}
}

// A fuzzer is a recorder with the methods by which a testing.F is known.
type fuzzer struct{ recorder }

func (*fuzzer) Fuzz(any)     {}
func (*fuzzer) Name() string { return "FuzzParse" }

func TestCheckRefusesTheFThatIsFuzzed(t *testing.T) {
	selected := flag.Lookup("test.fuzz").Value
	defer func(old string) { _ = selected.Set(old) }(selected.String())
	for pattern, want := range map[string]string{"": "1 leaked", "Other": "1 leaked", "Pars": "given to f.Fuzz"} {
		if err := selected.Set(pattern); err != nil {
			t.Fatal(err)
		}
		f := new(fuzzer)
		inspect.Check(f)
		if heapobject.New(1); f.cleanup != nil {
			f.cleanup()
		}
		wantText(t, f.report, want)
	}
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
		inspect.CheckMain(suite(func() int { // a test with no check leaks a retain, while another's is open
			r := heapobject.New(1)
			defer r.Release()
			begun, leaked := make(chan struct{}), make(chan struct{})
			var other sync.WaitGroup
			defer other.Wait()
			other.Go(func() { check(func() { close(begun); <-leaked }) })
			<-begun
			r.Retain()
			close(leaked)
			return 0
		})),
		inspect.CheckMain(suite(func() int { testutil.Together(func() { heapobject.New(1) }); return 0 })), // @main
	}
	report, err := os.ReadFile(output.Name())
	if err = errors.Join(err, output.Close()); err != nil || !slices.Equal(codes, []int{0, 3, 1, 1}) {
		t.Errorf("exit codes %v: %v", codes, err)
	}
	wantBlame(t, string(report), "never released, at", "main")
}

var leaks = flag.Int("leaks", 20_000, "objects that TestLargeReportIsShort leaks in each way")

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
		for i := range testutil.Scale(40_000) {
			r := heapobject.New(node{Left: hot.Retain(), Right: lasting.Retain()})
			r.Release()
			if i%40 == 0 {
				large := heapobject.New(make([]byte, 64<<10))
				large.Release()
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
