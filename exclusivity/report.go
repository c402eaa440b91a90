package exclusivity

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"

	"github.com/swiftrt/swiftrt/internal/goroutine"
	"github.com/swiftrt/swiftrt/internal/names"
	"github.com/swiftrt/swiftrt/internal/trap"
)

// The package panics with errors that match these under errors.Is. Each such
// panic leaves every set as it was.
var (
	// ErrConflict means that an access overlaps another, and one is a modification.
	ErrConflict = errors.New("simultaneous accesses")
	// ErrNotOpen means that an access was ended twice, or never begun.
	ErrNotOpen = errors.New("access is not open")
	// ErrWrongSet means that an access was ended on a goroutine, or in a set,
	// other than the one it began in.
	ErrWrongSet = errors.New("access belongs to another set")
	// ErrNilVariable means that the pointer to the variable is nil.
	ErrNilVariable = errors.New("access through a nil pointer")
)

// A Position is a place in source code, for [BeginAt]. Any field may be left zero.
type Position struct {
	Function, File string
	Line           int
}

func positionOf(f runtime.Frame) Position { return Position{f.Function, f.File, f.Line} }

// An Info describes an open access. It is a plain value.
type Info struct {
	Kind    Kind
	Address uintptr      // of the variable
	Type    reflect.Type // of the variable

	// Where the access began, outside this library, or what BeginAt was given.
	Function string
	File     string
	Line     int
}

// String returns a line such as "modification of int at 0x5a0c10, started at main.go:12".
func (i Info) String() string {
	if i.Type == nil {
		return "no access"
	}
	return fmt.Sprintf("%v of %v at %#x, started at %s", i.Kind, names.Type(i.Type), i.Address, i.place())
}

func (i Info) place() string {
	switch {
	case i.File != "" && i.Line > 0:
		return fmt.Sprintf("%s:%d", names.Printable(i.File), i.Line)
	case i.File != "":
		return names.Printable(i.File)
	case i.Function != "":
		return "an unknown line of " + names.Printable(i.Function)
	}
	return "an unknown line"
}

// Open lists the set's open accesses, oldest first.
//
// It is swift_dumpTrackedAccesses.
func (s *AccessSet) Open() []Info {
	var open []Info
	if s.older != nil {
		for e := s.older.newest; e != nil; e = e.older {
			open = append(open, e.info())
		}
		slices.Reverse(open)
	}
	for _, e := range s.stack[:s.depth] {
		if e.isOpen() {
			open = append(open, e.info())
		}
	}
	return open
}

func (e *entry) info() Info {
	if e.site == (goroutine.Site{}) {
		return describe(e.variable, e.kind, e.position)
	}
	return describe(e.variable, e.kind, positionOf(e.site.Frame(e.owner, isUsers)))
}

func describe(v any, kind Kind, at Position) Info {
	return Info{kind, address(v), typeOf(v), at.Function, at.File, at.Line}
}

// isUsers reports whether a file's lines may be named as the start of an access.
func isUsers(file string) bool { return !names.IsLibraryFile(file) }

func conflict(open *entry, v any, kind Kind, at *Position) error {
	if at == nil {
		at = new(positionOf(goroutine.CallerFrame(isUsers)))
	}
	previous, current := open.info(), describe(v, kind, *at)
	message := fmt.Sprintf("Simultaneous accesses to %#x, but modification requires exclusive access.\n"+
		"Previous access (a %v) started at %s.\nCurrent access (a %v) started at %s.",
		current.Address, previous.Kind, previous.place(), current.Kind, current.place())
	what := "it"
	if open.variable != v {
		what = "an overlapping " + names.Type(previous.Type)
	}
	return trap.Swift(ErrConflict, message,
		"%v of a variable of type %v while this goroutine's %v of %s is open; "+
			"use the pointer that the open access has, copy the value first, or end that access sooner",
		current.Kind, names.Type(current.Type), previous.Kind, what)
}

func nilVariable(v any) error {
	return trap.New(ErrNilVariable, "access through a nil *%s", names.Type(typeOf(v)))
}

func neverBegun() error {
	return trap.New(ErrNotOpen, "End of the zero Access, which was never begun")
}

func alreadyEnded() error {
	return trap.New(ErrNotOpen, "End of an access that has already ended, perhaps through a copy or a defer")
}

func wrongSet() error {
	return trap.New(ErrWrongSet, "End of an access in an AccessSet other than the one it began in")
}

func wrongGoroutine(owner int64) error {
	return trap.New(ErrWrongSet, "End on goroutine %d of an access that goroutine %d began; an access is not a lock, and cannot be handed on",
		goroutine.ID(), owner)
}
