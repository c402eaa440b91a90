package inspect

import (
	"reflect"
	"runtime"
	"slices"
	"unsafe"
	"weak"

	"github.com/swiftrt/swiftrt/internal/hooks"
	"github.com/swiftrt/swiftrt/internal/object"
)

// A check learns what a static holds at the end of its initialiser, its Set and its Modify,
// when the value is the calling goroutine's alone. To search a large value after every change
// would take quadratic time, so that search is put off. It is made later under tracker.mu while
// no change is under way, and a change cannot begin without that lock.
//
// tracker.mu guards everything here.

// A static is a once.Lazy or a property.Static that has its first value.
type static struct {
	typ      reflect.Type
	variable weak.Pointer[byte]
	changing int // calls of Set and Modify that are under way

	holds   []*record // as of the last search
	cost    int       // the steps that it took
	credit  int       // the steps that changes have earned since
	changer *scope    // who made the last change
}

const (
	creditPerChange = 32
	// smallCost is what a search may cost to keep apart the changes of two tests.
	smallCost = 4096
)

var (
	statics = map[uintptr]*static{} // by the address of the variable
	holding = map[*static]bool{}    // those that hold records
	// unsearched has the statics that have changed since their last search, with their addresses.
	unsearched = map[*static]unsafe.Pointer{}
)

// Keep marks the objects and off-heap blocks that values lead to as meant to live on, so that
// neither [Check] nor [ReportLeaks] reports them. Use it for what is stored where a check cannot
// see: in a plain global, a channel or a sync.Map, or in an object that a static already holds.
//
// A value is a handle, the address of a block, or anything that holds some, and is borrowed. Keep
// covers what the objects hold at the time of the call, and changes no count. Pass what you store,
// not where you store it: Keep does not look into a sync.Map or an interface field with no tag, and
// for a channel, or a slice or map in an object, it excuses all that the test has made of that type.
func Keep(values ...any) {
	if hooks.Checking() || leakReporter.Load() != nil {
		keep(func(w *walker) { w.value(values, "") })
	}
}

// Immortal implements hooks.StaticTracer.
func (*ledger) Immortal(p unsafe.Pointer) {
	h := (*object.Header)(p)
	keep(func(w *walker) {
		if h.Class().Fields == nil {
			w.variable(h.Payload(), h.Class().Type, "")
		}
	})
}

func keep(walk func(*walker)) {
	tracker.mu.Lock()
	defer tracker.mu.Unlock()
	by := currentScope()
	search(by, walk, func(address uintptr, r *record) (done bool) {
		samples.excuse(address)
		if r != nil {
			r.kept = true
		}
		return false
	})
}

// search calls found once for each object and block that walk leads to, until it is done. The
// record is nil if no check has one. Containers that cannot be read are presumed to hold what
// the check by has made so far. search returns the steps that it took.
func search(by *scope, walk func(*walker), found func(address uintptr, r *record) (done bool)) (steps int) {
	seen := map[unsafe.Pointer]bool{}
	s := &searcher{blocks: tracker.liveBlocks > 0}
	s.reached = func(p unsafe.Pointer) bool {
		if seen[p] || s.stopped {
			return false
		}
		seen[p] = true
		r := tracker.records[uintptr(p)]
		if !r.isLive() {
			r = nil
		}
		s.stopped = found(uintptr(p), r)
		return true
	}
	walk(s.start())
	for _, t := range s.missed {
		by.presume(t)
	}
	return s.steps
}

// presume notes, for s and the checks around it, that a static holds a t that was not read.
func (s *scope) presume(t reflect.Type) {
	for s = s.orMain(); s != nil; s = s.parent.orMain() {
		if s.presumed == nil {
			s.presumed = map[reflect.Type]uint64{}
		}
		if s.presumed[t] = tracker.serial; s == mainScope {
			return
		}
	}
}

// presumes reports whether a container that was not read could hold r.
func (s *scope) presumes(r *record) bool {
	for t, serial := range s.presumed {
		if r.serial <= serial && (place{t, true}).shape().leads.admits(r.class) {
			return true
		}
	}
	return false
}

// Initialised implements hooks.StaticTracer.
func (l *ledger) Initialised(variable any) {
	v := reflect.ValueOf(variable)
	t, p := v.Type().Elem(), v.UnsafePointer()
	if len(place{t, true}.shape().parts) == 0 {
		return
	}
	s := &static{typ: t, variable: weak.Make((*byte)(p))}
	runtime.AddCleanup((*byte)(p), func(address uintptr) {
		l.mu.Lock()
		defer l.mu.Unlock()
		if statics[address] == s {
			delete(statics, address)
		}
	}, uintptr(p))

	l.mu.Lock()
	defer l.mu.Unlock()
	statics[uintptr(p)] = s
	if l.live > 0 {
		s.changer = currentScope()
		s.refresh(p, nil)
	}
}

// Changing implements hooks.StaticTracer.
func (l *ledger) Changing(address, size uintptr) (changed func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := statics[address]
	var p unsafe.Pointer
	if s != nil && s.typ.Size() == size {
		p = unsafe.Pointer(s.variable.Value())
	}
	if p == nil {
		return func() {}
	}
	by := currentScope()
	if previous := s.changer.open(); unsearched[s] != nil && previous != nil && previous != by {
		// This change may take out what the other test put in, before a search has seen it.
		if s.changing == 0 && s.cost <= smallCost {
			s.refresh(p, nil)
		} else {
			previous.presume(s.typ)
		}
	}
	s.changing++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		s.changing--
		s.changer, s.credit = by, s.credit+creditPerChange
		switch {
		case len(scopes) == 0:
		case s.credit >= s.cost && s.changing == 0:
			s.refresh(p, nil)
		default:
			unsearched[s] = p
		}
	}
}

// refresh searches the variable at p. It takes the records that it finds out of wanted, and
// stops if that empties it. If not, it has found all that the static holds. The rest of what it
// held is then the concern of the test that took it out.
func (s *static) refresh(p unsafe.Pointer, wanted map[*record]bool) {
	before, steps, stopped := len(s.holds), 0, false
	if tracker.live > 0 {
		steps = search(s.changer, func(w *walker) { w.variable(p, s.typ, "") }, func(_ uintptr, r *record) bool {
			if r != nil {
				r.holders, r.holder, s.holds = r.holders+1, s, append(s.holds, r)
				stopped = wanted[r] && len(wanted) == 1
				delete(wanted, r)
			}
			return stopped
		})
	}
	holding[s] = true
	if stopped {
		return
	}
	for _, r := range s.holds[:before] {
		if r.holders--; r.holders == 0 && r.isLive() {
			r.moveTo(s.changer.orMain())
		}
	}
	s.holds = slices.Delete(s.holds, 0, before)
	s.cost, s.credit = steps, 0
	delete(unsearched, s)
	if len(s.holds) == 0 {
		delete(holding, s)
	}
}

// searchStatics makes the searches that were put off, as far as they concern the records of s.
func (s *scope) searchStatics() {
	if len(unsearched) == 0 {
		return
	}
	wanted := map[*record]bool{}
	for r := range s.live.all {
		if !r.kept && (r.holders == 0 || unsearched[r.holder] != nil) {
			wanted[r] = true
		}
	}
	for static, p := range unsearched {
		switch {
		case len(wanted) == 0:
			return
		case static.changing == 0:
			static.refresh(p, wanted)
		default:
			static.credit = static.cost // so the change ends with a search
		}
	}
}

// presumeUnsearched gives up on the statics that s has changed, and that are still being changed.
func (s *scope) presumeUnsearched() {
	for static := range unsearched {
		if static.changing > 0 && s.encloses(static.changer) {
			s.presume(static.typ)
		}
	}
}

// resetStatics forgets what the statics hold, once no check is there to see them change.
func resetStatics() {
	for s := range holding {
		s.holds = nil
	}
	holding, unsearched = map[*static]bool{}, map[*static]unsafe.Pointer{}
}
