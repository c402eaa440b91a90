package conformance_test

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/refcount"
	"github.com/swiftrt/swiftrt/weak"
)

// A machine runs one scenario on the library, and writes down each outcome as the
// recorder does. It keeps handles, but no count or state of its own.
type machine struct {
	operations []string // not yet begun
	outcomes   []string
	stopped    bool // the recorder's process would have ended

	objects  variables[subject]
	order    []*subject
	weaks    variables[weak.Ref[instance]]
	cells    variables[int]
	accesses variables[exclusivity.Access]
}

// variables are made at their first mention.
type variables[T any] map[string]*T

func (v *variables[T]) at(name string) *T {
	if *v == nil {
		*v = variables[T]{}
	}
	if (*v)[name] == nil {
		(*v)[name] = new(T)
	}
	return (*v)[name]
}

// An instance is an object whose deinit runs the scenario as far as its "return".
type instance struct {
	name    string
	machine *machine
}

func (i *instance) Deinit() {
	i.machine.finish("deinit")
	i.machine.run()
}

// A subject is what a scenario has in hand of one object.
type subject struct {
	name    string
	ref     heapobject.Ref[instance]   // borrowed, and stale in the end
	unowned weak.Unowned[instance]     // borrowed too
	handles []heapobject.Ref[instance] // as the library returned them, for single releases
	weak    weak.Ref[instance]         // borrowed too; it leads to the side table
	shown   string
}

// replay returns the outcome of each operation, up to the first that traps.
func replay(operations []string) []string {
	m := &machine{operations: operations}
	done := make(chan struct{})
	go func() { // with an AccessSet of its own
		defer close(done)
		m.run()
	}()
	<-done
	return m.outcomes
}

// run performs operations until a "return" or the end of the scenario. A release
// that runs a deinit leaves its own outcome to that, and gives the "return" one.
func (m *machine) run() {
	for !m.stopped && len(m.operations) > 0 {
		words := append(strings.Fields(m.operations[0]), "", "", "")
		m.operations = m.operations[1:]
		if words[0] == "return" {
			return
		}
		err := testutil.Recover(func() { m.finish(m.perform(words[0], words[1], words[2], words[3])) })
		if err != nil && !m.stopped {
			m.outcomes = append(m.outcomes, "trap: "+traceMessage(err))
			break
		}
	}
	m.stopped = true
}

// finish records a result, with the state of each object that has changed.
func (m *machine) finish(result string) {
	if m.stopped {
		return
	}
	separator := " | "
	for _, s := range m.order {
		if now := s.describe(); now != s.shown {
			result += separator + s.name + "=" + now
			s.shown, separator = now, " "
		}
	}
	m.outcomes = append(m.outcomes, result)
}

// follow keeps an uncounted copy of a weak reference that has just been made.
func (s *subject) follow(w weak.Ref[instance]) {
	if !w.IsNil() {
		s.weak = w //arc:ignore the subject keeps uncounted copies
	}
}

func (s *subject) describe() string {
	now := heapobject.Snapshot(s.ref)
	if now.State == refcount.Dead {
		now = s.weak.Snapshot() // only weak references lead to a recycled object's side table now
	}
	text := now.State.String()
	if now.Bits != 0 {
		text += fmt.Sprintf(":%#x", uint64(now.Bits))
	}
	if now.HasSideTable {
		text += fmt.Sprintf(":weak=%d", now.Weak)
	}
	return text
}

func (m *machine) perform(op, a, b, c string) string {
	switch op {
	case "alloc":
		return m.adopt(heapobject.New(m.nextInstance()))
	case "static":
		return m.adopt(heapobject.NewImmortal(m.nextInstance()))
	case "begin":
		*m.accesses.at(a) = exclusivity.Begin(m.cells.at(b), accessKind(c))
	case "end":
		m.accesses.at(a).End()
	case "touch":
		exclusivity.Check(m.cells.at(a), accessKind(b))
	default:
		if op, ok := strings.CutPrefix(op, "weak."); ok {
			return m.performWeak(op, m.weaks.at(a), b)
		}
		if op, ok := strings.CutPrefix(op, "unowned."); ok {
			return m.performUnowned(op, m.objects.at(a), count(b))
		}
		return m.performStrong(op, m.objects.at(a), count(b))
	}
	return "ok"
}

func (m *machine) performStrong(op string, s *subject, n int) string {
	switch {
	case op == "retain" && n == 1:
		m.hold(s.ref.Retain(), true)
	case op == "retain":
		heapobject.RetainN(s.ref, n)
	case op == "release" && n == 1:
		r := s.takeHandle()
		r.Release()
	case op == "release":
		heapobject.ReleaseN(s.ref, n)
	case op == "nonatomic.retain":
		m.hold(heapobject.RetainNonatomic(s.ref), true)
	case op == "nonatomic.release":
		r := s.takeHandle()
		heapobject.ReleaseNonatomic(&r)
	case op == "tryretain":
		return m.hold(heapobject.TryRetain(s.ref))
	case op == "unique":
		return strconv.FormatBool(s.ref.IsUnique())
	case op == "deallocating":
		return strconv.FormatBool(heapobject.IsDeallocating(s.ref))
	case op == "counts":
		now := heapobject.Snapshot(s.ref)
		return fmt.Sprint(now.Bits.Strong(), now.Bits.Unowned(), now.Weak)
	default:
		panic("unknown operation")
	}
	return "ok"
}

func (m *machine) performUnowned(op string, s *subject, n int) string {
	u := s.unowned // a copy, to stand for one of the scenario's counts
	switch {
	case op == "retain" && n != 1:
		u.RetainN(n)
	case op == "retain" && heapobject.IsDeallocating(s.ref):
		s.unowned = u.Retain()
	case op == "retain":
		s.unowned = weak.MakeUnowned(s.ref)
	case op == "release" && n == 1:
		u.Release()
	case op == "release":
		u.ReleaseN(n)
	case op == "check":
		u.Check()
	case op == "load":
		return m.hold(u.Load(), true)
	case op == "take":
		return m.hold(u.Take(), true)
	default:
		panic("unknown operation")
	}
	return "ok"
}

// performWeak takes as from another weak variable, an object, or "nil", which
// names no object and so has a nil handle.
func (m *machine) performWeak(op string, w *weak.Ref[instance], from string) string {
	switch op {
	case "init":
		*w = weak.Make(m.objects.at(from).ref)
		m.objects.at(from).follow(*w)
	case "assign":
		w.Store(m.objects.at(from).ref)
		m.objects.at(from).follow(*w)
	case "copyinit":
		*w = m.weaks.at(from).Retain()
	case "copyassign":
		w.CopyFrom(m.weaks.at(from))
	case "takeinit":
		*w = m.weaks.at(from).Move()
	case "takeassign":
		w.Assign(m.weaks.at(from).Move())
	case "destroy":
		w.Release()
	case "load":
		return m.hold(w.Load())
	case "take":
		return m.hold(w.Take())
	default:
		panic("unknown operation")
	}
	return "ok"
}

func (m *machine) nextInstance() instance { return instance{fmt.Sprint("o", len(m.order)), m} }

// adopt starts to follow a new object, and returns its name.
//
//arc:consumes r
func (m *machine) adopt(r heapobject.Ref[instance]) string {
	// A scenario may use an unowned entry point while it holds no unowned count.
	u := weak.MakeUnowned(r)
	s := m.objects.at(r.Get().name)
	s.name, s.ref, s.unowned = r.Get().name, r, u
	u.Release() //arc:ignore the subject keeps uncounted copies
	m.order = append(m.order, s)
	return m.hold(r, true) //arc:ignore the subject keeps uncounted copies
}

// hold keeps the result of a retain or a load, and returns the name that its
// object gives.
//
//arc:consumes r
func (m *machine) hold(r heapobject.Ref[instance], ok bool) string {
	if !ok && r.IsNil() {
		return "nil"
	}
	if !ok {
		panic("a load failed, but gave a handle")
	}
	s := m.objects.at(r.Get().name)
	s.handles = append(s.handles, r)
	return s.name
}

// takeHandle returns a handle to release. A count that was added in bulk has none
// of its own, so a copy stands for it.
func (s *subject) takeHandle() heapobject.Ref[instance] {
	last := len(s.handles) - 1
	if last < 0 {
		return s.ref //arc:ignore stands for a count that was added in bulk
	}
	r := s.handles[last].Move()
	s.handles = s.handles[:last]
	return r
}

func count(word string) int {
	if word == "" {
		return 1
	}
	n, err := strconv.Atoi(word)
	if err != nil {
		panic(err)
	}
	return n
}

func accessKind(word string) exclusivity.Kind {
	if word == "modify" {
		return exclusivity.Modify
	}
	return exclusivity.Read
}

var (
	address     = regexp.MustCompile(`0x[0-9a-f]+`)
	className   = regexp.MustCompile(`of class \S+`)
	accessKinds = regexp.MustCompile(`(?s)Previous access \(a (\w+)\).*Current access \(a (\w+)\)`)
)

// swiftMessage returns the first line of a trap, which is Swift's, without its
// addresses. For a conflict, it adds the kinds of the two accesses by kindsFormat.
func swiftMessage(trap error, kindsFormat string) string {
	message, _, _ := strings.Cut(trap.Error(), "\n")
	message = address.ReplaceAllString(message, "ADDR")
	if kinds := accessKinds.FindStringSubmatch(trap.Error()); kinds != nil && errors.Is(trap, exclusivity.ErrConflict) {
		message += fmt.Sprintf(kindsFormat, kinds[1], kinds[2])
	}
	return message
}

func traceMessage(trap error) string {
	return className.ReplaceAllString(swiftMessage(trap, " [%s, %s]"), "of class NAME")
}
