package interp_test

import (
	"compress/gzip"
	"errors"
	"io"
	"math/bits"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/sil"
	"github.com/swiftrt/swiftrt/sil/interp"
)

// recorded returns the SIL of a program such as "memory/retain_counts". testdata/record makes it.
func recorded(t testing.TB, name string) string {
	t.Helper()
	f, err := os.Open(filepath.Join("testdata", name+".sil.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = f.Close() }()
	r, err := gzip.NewReader(f)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func parse(t testing.TB, text string) *sil.Module {
	t.Helper()
	module, err := sil.Parse("test.sil", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func run(t *testing.T, text string, options interp.Options) (string, *interp.Leaks, error) {
	t.Helper()
	var out strings.Builder
	options.Stdout = &out
	leaks, err := interp.Run(parse(t, text), options)
	return out.String(), leaks, err
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in:\n%s", part, got)
		}
	}
}

// TestPrograms compares each program's output with that of its real binary.
func TestPrograms(t *testing.T) {
	var programs []string
	for _, folder := range []string{"behaviours", "memory", "language"} {
		found, err := filepath.Glob("testdata/" + folder + "/*.sil.gz")
		if err != nil || len(found) == 0 {
			t.Fatalf("no programs in %s: %v", folder, err)
		}
		programs = append(programs, found...)
	}
	for _, program := range programs {
		base := strings.TrimSuffix(filepath.ToSlash(program), ".sil.gz")
		name := strings.TrimPrefix(base, "testdata/")
		if strings.HasPrefix(name, "behaviours/") { // those that are also ported by hand
			base = "../../conformance/" + base
		}
		file := base + ".out"
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			recording, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			want, message, traps := strings.Cut(string(recording), "trap: ")
			source := func(swift string) ([]byte, error) { return os.ReadFile(filepath.Join(filepath.Dir(file), swift)) }
			got, leaks, err := run(t, recorded(t, name), interp.Options{Leaks: true, Source: source})
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("output (-Swift +got):\n%s", diff)
			}
			var trap *interp.Trap
			if errors.As(err, &trap) != traps || !traps && err != nil {
				t.Fatalf("error = %v, want the trap %q", err, message)
			}
			if traps {
				start, _, _ := strings.Cut(message, "ADDR")
				wantText(t, trap.Message, strings.TrimSpace(start))
			}
			switch names, err := os.ReadFile(base + ".names"); {
			case (leaks != nil) != (err == nil):
				t.Errorf("leaks = %v, want %q", leaks, names)
			case leaks != nil:
				wantText(t, leaks.String(), strings.Fields(string(names))...)
			}
		})
	}
}

func TestTraps(t *testing.T) {
	for name, want := range map[string][]string{
		"recursion":                 {"stack overflow", "down(_:) at recursion.swift:1", "more calls)", "main at recursion.swift:2"},
		"recursion_through_library": {"stack overflow", "Sequence.sorted(by:)"},
		"chain":                     {"stack overflow", "Link.deinit", "main at chain.swift:5"},
		"recursive_static":          {"needs that static", "first() at recursive_static.swift:1"},
		"index":                     {"Fatal error: Index out of range", "third(_:) at index.swift:1"},
		"overflow":                  {"arithmetic overflow", "next(_:) at overflow.swift:1"},
		"uncaught":                  {"Error raised at top level: main.Fault.jam(3)"},
		"forced_try":                {"'try!' expression unexpectedly raised an error: main.Fault.jam(3)"},
		"forced_cast":               {"Could not cast value of type 'Swift.Int'", "to 'Swift.String'"},
		"unwrap":                    {"main/unwrap.swift:2: Fatal error: Unexpectedly found nil"},
	} {
		t.Run(name, func(t *testing.T) {
			out, _, err := run(t, recorded(t, "limits/"+name), interp.Options{})
			var trap *interp.Trap
			if !errors.As(err, &trap) || out != "" {
				t.Fatalf("got %q and %v, want a trap and no output", out, err)
			}
			wantText(t, trap.Report(), want...)
		})
	}
}

func TestRefusals(t *testing.T) {
	index := recorded(t, "limits/index")
	for _, test := range []struct{ name, text, want string }{
		{"function", recorded(t, "limits/any_hashable"), "unknown function AnyHashable.init"},
		{"accent", recorded(t, "limits/accent"), "beyond Latin-1"},
		{"accent in a prefix", recorded(t, "limits/accent_hasPrefix"), "beyond Latin-1"},
		{"accent in a suffix", recorded(t, "limits/accent_hasSuffix"), "beyond Latin-1"},
		{"accent in a part", recorded(t, "limits/accent_contains"), "beyond Latin-1"},
		{"instruction", recorded(t, "limits/key_path"), "unknown instruction keypath"},
		{"growing type", recorded(t, "limits/growing_type"), "past the limit"},
		{"renamed function", strings.ReplaceAll(index, "27_allocateUninitializedArray", "7unknown"), "$ss7unknown"},
		{"builtin", strings.ReplaceAll(recorded(t, "limits/overflow"), "sadd_with", "sfoo_with"), "unknown builtin sfoo_with_overflow_Int8"},
		{"undefined value", strings.Replace(index, "(%", "(%9999", 3), "%9999"},
		{"ill-typed", strings.ReplaceAll(index, "= pointer_to_address", "= load"), "malformed"},
		{"overload with no source", recorded(t, "language/robot_label_overloads"), "cannot tell which Robot.move"},
	} {
		t.Run(test.name, func(t *testing.T) {
			out, _, err := run(t, test.text, interp.Options{})
			var refusal *sil.Error
			if !errors.As(err, &refusal) || refusal.Line == 0 || out != "" {
				t.Fatalf("got %q and %v, want a refusal with a line and no output", out, err)
			}
			wantText(t, refusal.Message, test.want)
		})
	}
}

// A file that is cut anywhere is refused, unless nothing that the program needs is gone.
func TestTruncated(t *testing.T) {
	text := recorded(t, "limits/described")
	want, _, _ := run(t, text, interp.Options{})
	wantText(t, want, "a bell")
	for end := range len(text) {
		if end%1999 != 0 && !strings.HasSuffix(text[:end], "\n\n") {
			continue
		}
		var got strings.Builder
		module, err := sil.Parse("cut.sil", strings.NewReader(text[:end]))
		if err == nil {
			_, err = interp.Run(module, interp.Options{Stdout: &got})
		}
		if refusal := new(*sil.Error); !errors.As(err, refusal) && (err != nil || got.String() != want) {
			t.Fatalf("cut at byte %d: got %q and %v", end, got.String(), err)
		}
	}
}

func TestLeaks(t *testing.T) {
	_, leaks, err := run(t, recorded(t, "limits/cycles"), interp.Options{Leaks: true})
	if err != nil || leaks == nil {
		t.Fatalf("got %v and %v, want leaks", leaks, err)
	}
	want := []string{
		"Knot#2, made at cycles.swift:6", "Knot#3, made at cycles.swift:6",
		"Array<Knot>#1, made at cycles.swift:8", "Dictionary<String, Knot>#1, made at cycles.swift:9",
	}
	if diff := cmp.Diff(want, leaks.Objects); diff != "" {
		t.Errorf("objects (-want +got):\n%s", diff)
	}
	cycles := []string{`Knot.all -> Array<Knot>.element -> Knot.named -> Dictionary<String, Knot>.value -> Knot`}
	if diff := cmp.Diff(cycles, leaks.Graph.Cycles()); diff != "" {
		t.Errorf("cycles (-want +got):\n%s", diff)
	}
}

func TestTraceFilters(t *testing.T) {
	text := recorded(t, "memory/retain_counts")
	trace := func(options interp.Options) string { out, _, _ := run(t, text, options); return out }
	usual, all, desk := trace(interp.Options{Trace: true}), trace(interp.Options{TraceAll: true}), trace(interp.Options{Follow: "Desk"})
	wantText(t, usual, "Teacher#1", "Array<Desk>#2", "swift_unownedRetain ", "swift_weakDestroy", "in two arrays 8 2 2")
	wantText(t, all, "arguments#1")
	wantText(t, desk, "Desk#1", "in two arrays 8 2 2")
	if strings.Contains(usual, "arguments#") || strings.Contains(desk, "Teacher#") {
		t.Errorf("a filter let too much through:\n%s\n%s", usual, desk)
	}
}

// The runtime's own check agrees that a program gives back every count.
func TestUnderCheck(t *testing.T) {
	inspect.Check(t)
	for _, name := range []string{"memory/retain_counts", "memory/dictionary_of_stables", "language/collections_release_order"} {
		if _, _, err := run(t, recorded(t, name), interp.Options{}); err != nil {
			t.Error(err)
		}
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestOutputError(t *testing.T) {
	full := writerFunc(func([]byte) (int, error) { return 0, io.ErrShortWrite })
	if _, err := interp.Run(parse(t, recorded(t, "memory/retain_counts")), interp.Options{Stdout: full}); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("error = %v, want that of the writer", err)
	}
}

// The program prints after 2,000 rounds and after 20,000.
func TestMemoryIsFlat(t *testing.T) {
	var heap []uint64
	measure := writerFunc(func(p []byte) (int, error) {
		if string(p) == "\n" {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heap = append(heap, stats.HeapAlloc)
		}
		return len(p), nil
	})
	if _, err := interp.Run(parse(t, recorded(t, "limits/churn")), interp.Options{Stdout: measure, Leaks: true}); err != nil {
		t.Fatal(err)
	}
	if len(heap) != 2 || heap[1] > heap[0]+18_000*bits.UintSize/8 {
		t.Errorf("the heap went through %v bytes, which is a word or more for each round", heap)
	}
}

// BenchmarkPrograms gives the times to set beside those of the programs' -Onone binaries.
func BenchmarkPrograms(b *testing.B) {
	for _, name := range []string{"binary_trees", "view_hierarchy", "observers", "copy_on_write"} {
		b.Run(name, func(b *testing.B) {
			text := recorded(b, "speed/"+name)
			for b.Loop() {
				if _, err := interp.Run(parse(b, text), interp.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
