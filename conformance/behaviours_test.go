package conformance_test

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/once"
)

var ports = map[string]func(){
	"access_modify_is_exclusive":             accessModifyIsExclusive,
	"access_reads_overlap":                   accessReadsOverlap,
	"access_set_is_per_thread":               accessSetIsPerThread,
	"any_value":                              anyValue,
	"array_element_release_order":            arrayElementReleaseOrder,
	"assignment_releases_old_value_last":     assignmentReleasesOldValueLast,
	"capture_order":                          captureOrder,
	"captured_var_shared_box":                capturedVarSharedBox,
	"class_allocate_then_init":               classAllocateThenInit,
	"class_casts_and_dynamic_type":           classCastsAndDynamicType,
	"closure_cycle_and_fixes":                closureCycleAndFixes,
	"copy_on_write_ignores_weak_and_unowned": copyOnWriteIgnoresWeakAndUnowned,
	"deinit_order_bodies_then_properties":    deinitOrderBodiesThenProperties,
	"dictionary_copy":                        dictionaryCopy,
	"didset_reassignment":                    didSetReassignment,
	"exclusivity_computed_versus_stored":     exclusivityComputedVersusStored,
	"failable_init_and_deinit":               failableInitAndDeinit,
	"failed_init_three_levels":               failedInitThreeLevels,
	"field_as_argument":                      fieldAsArgument,
	"generic_class_metadata":                 genericClassMetadata,
	"lazy_instance_var":                      lazyInstanceVar,
	"lazy_optional_link":                     lazyOptionalLink,
	"long_chain_deinit_overflows_stack":      longChainDeinit,
	"long_list_deinit_is_iterative":          longListDeinitIsIterative,
	"main_file_globals_are_eager":            mainFileGlobalsAreEager,
	"managed_buffer_deinit":                  managedBufferDeinit,
	"nested_inout":                           nestedInout,
	"observed_override":                      observedOverride,
	"observers_in_init_and_deinit":           observersInInitAndDeinit,
	"observers_on_inout":                     observersOnInout,
	"self_escaping_deinit_traps":             selfEscapingDeinitTraps,
	"sibling_field":                          siblingField,
	"static_computed_and_observed":           staticComputedAndObserved,
	"static_lazy_once":                       staticLazyOnce,
	"static_once_concurrent":                 staticOnceConcurrent,
	"static_recursive_init_hangs":            staticRecursiveInit,
	"two_phase_init_order":                   twoPhaseInitOrder,
	"unmanaged_retain_balance":               unmanagedRetainBalance,
	"unowned_read_after_deinit_traps":        unownedReadAfterDeinitTraps,
	"weak_capture_has_own_box":               weakCaptureHasOwnBox,
	"weak_is_nil_during_deinit":              weakIsNilDuringDeinit,
	"weak_old_value":                         weakOldValue,
	"weak_strong_dance":                      weakStrongDance,
	"weak_strong_for_one_call":               weakStrongForOneCall,

	// These are in testdata/mapping.
	"collections":  collections,
	"elements":     elements,
	"existentials": existentials,
	"methods":      methods,
	"overrides":    overrides,
	"protocols":    protocols,
	"values":       values,
}

// betterEndings matches the line that a port must end with, where Swift crashed or hung.
var betterEndings = map[string]*regexp.Regexp{
	"long_chain_deinit_overflows_stack": regexp.MustCompile(`^freed 1001000$`),
	"static_recursive_init_hangs": regexp.MustCompile(`^trap: .*recursive initialisation.*\n` +
		`.*logger.*staticRecursiveInit.*\n.*needs .*logger.*staticRecursiveInit`),
}

func TestBehaviours(t *testing.T) {
	folders := map[string]string{}
	for _, folder := range []string{filepath.Join("testdata", "behaviours"), filepath.Join("testdata", "mapping")} {
		for _, name := range filesIn(t, folder, ".out") {
			folders[name] = folder
		}
	}
	names := slices.Sorted(maps.Keys(folders))
	if diff := cmp.Diff(names, slices.Sorted(maps.Keys(ports))); diff != "" {
		t.Errorf("programs and ports differ (-programs +ports):\n%s", diff)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			if ports[name] == nil {
				t.Fatal("no port")
			}
			want := strings.Split(strings.TrimSuffix(readFile(t, folders[name], name+".out"), "\n"), "\n")
			got := runPort(t, ports[name])
			if !strings.HasPrefix(name, "long_") { // these count their million nodes themselves
				inspect.Check(t)
				if diff := cmp.Diff(got, runPort(t, ports[name])); diff != "" {
					t.Errorf("output differs under a check:\n%s", diff)
				}
			}
			if better := betterEndings[name]; better != nil {
				want[len(want)-1] = "a line that matches " + better.String()
				if len(got) == len(want) && better.MatchString(got[len(got)-1]) {
					want[len(want)-1] = got[len(got)-1]
				}
			}
			if len(got) > 0 && strings.HasSuffix(want[len(want)-1], "exclusive access.") { // recorded without the kinds
				got[len(got)-1], _, _ = strings.Cut(got[len(got)-1], " Previous access")
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("output differs (-Swift +port):\n%s", diff)
			}
		})
	}
}

// process stands for the process of the port that is running.
var process struct {
	sync.Mutex
	lines  []string
	atExit func(func())
}

// runPort returns the lines that port prints, and then its trap if it has one.
func runPort(t *testing.T, port func()) []string {
	process.lines, process.atExit = nil, t.Cleanup
	switch trap := testutil.Recover(port); {
	case errors.Is(trap, once.ErrRecursive):
		say("trap:", trap)
	case trap != nil:
		t.Log(trap)
		say("trap:", swiftMessage(trap, " Previous access (a %s), current access (a %s)."))
	}
	return slices.Clone(process.lines)
}

// say is Swift's print.
func say(items ...any) {
	process.Lock()
	defer process.Unlock()
	process.lines = append(process.lines, strings.TrimSuffix(fmt.Sprintln(items...), "\n"))
}

// global is a variable at the top level of a Swift program. Swift never releases
// one, so this is released only after the output has been compared.
//
//arc:consumes v
func global[T any](v T) *T {
	p := new(v)
	process.atExit(func() { heapobject.Destroy(p) })
	return p
}

// An item stands for the classes that have a name, and print it when they die.
type item struct{ name, farewell string }

func (i *item) Deinit() { say(i.farewell, i.name) }

type itemRef = heapobject.Ref[item]

// newItem makes an item that prints "deinit", and newField one that prints "release".
func newItem(name string) itemRef  { return heapobject.New(item{name, "deinit"}) }
func newField(name string) itemRef { return heapobject.New(item{name, "release"}) }

// newLoudItem is newItem for a class whose init prints too.
func newLoudItem(name string) itemRef {
	say("init", name)
	return newItem(name)
}

// mustInit is heapobject.Init for an init that cannot fail.
func mustInit[T any](body func(self heapobject.Ref[T])) heapobject.Ref[T] {
	r, _ := heapobject.Init(func(self heapobject.Ref[T]) error {
		body(self)
		return nil
	})
	return r
}
